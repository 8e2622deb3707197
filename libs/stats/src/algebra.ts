// The linear algebra of a fit. For 1,000 players a dense step takes half a billion multiplications, and
// ml-matrix makes no use of symmetry or zeros.

import type { Matrix } from 'ml-matrix';

export type Rows = readonly Float64Array[];

/** A covariance matrix, or the vectors whose outer products add up to it. */
export type Covariance = Matrix | Rows;

const NO_ROW = new Float64Array();
/** A step of Newton's method need not be exact, as the next one corrects it. */
const RESIDUAL_SHARE = 1e-4;

export const zeroRows = (rows: number, columns = rows): Rows =>
  Array.from({ length: rows }, () => new Float64Array(columns));

export function addAt(values: Float64Array | undefined, index: number, amount: number): void {
  if (values) values[index] = (values[index] ?? 0) + amount;
}

export function addTo(matrix: Matrix, row: number, column: number, amount: number): void {
  matrix.set(row, column, matrix.get(row, column) + amount);
}

export function dot(one: Float64Array, other: Float64Array, end = one.length): number {
  let sum = 0;
  for (let index = 0; index < end; index++) sum += (one[index] ?? 0) * (other[index] ?? 0);
  return sum;
}

/** Adds each row times its weight to `target`, from a column on. Eight at once spare most stores. */
function addRows(target: Float64Array, rows: Rows, weights: Float64Array, from = 0): void {
  const used: number[] = [];
  for (let row = 0; row < weights.length; row++) if (weights[row] !== 0) used.push(row);
  const rowAt = (place: number) => rows[used[place] ?? 0] ?? NO_ROW;
  const weightAt = (place: number) => (place < used.length ? (weights[used[place] ?? 0] ?? 0) : 0);
  for (let at = 0; at < used.length; at += 8) {
    const [a, b, c, d] = [rowAt(at), rowAt(at + 1), rowAt(at + 2), rowAt(at + 3)];
    const [e, f, g, h] = [rowAt(at + 4), rowAt(at + 5), rowAt(at + 6), rowAt(at + 7)];
    const [p, q, r, s] = [weightAt(at), weightAt(at + 1), weightAt(at + 2), weightAt(at + 3)];
    const [t, u, v, w] = [weightAt(at + 4), weightAt(at + 5), weightAt(at + 6), weightAt(at + 7)];
    for (let i = from; i < target.length; i++) {
      const one = p * (a[i] ?? 0) + q * (b[i] ?? 0) + r * (c[i] ?? 0) + s * (d[i] ?? 0);
      const other = t * (e[i] ?? 0) + u * (f[i] ?? 0) + v * (g[i] ?? 0) + w * (h[i] ?? 0);
      target[i] = (target[i] ?? 0) + one + other;
    }
  }
}

/**
 * Turns the upper triangle of a symmetric, positive definite matrix into its whole inverse: Cholesky's
 * LDL, then Takahashi's recurrence.
 */
export function invert(rows: Rows): void {
  const weights = new Float64Array(rows.length);
  rows.forEach((row, index) => {
    for (let above = 0; above < index; above++)
      weights[above] = -(rows[above]?.[index] ?? 0) / (rows[above]?.[above] ?? 0);
    addRows(row, rows, weights, index);
  });
  for (const [index, row] of [...rows.entries()].reverse()) {
    const pivot = row[index] ?? 0;
    weights.fill(0);
    for (let below = index + 1; below < row.length; below++)
      weights[below] = -(row[below] ?? 0) / pivot;
    addRows(row.fill(0), rows, weights, index + 1);
    row[index] = 1 / pivot + dot(weights, row);
    for (let below = index + 1; below < row.length; below++)
      (rows[below] ?? NO_ROW)[index] = row[below] ?? 0;
  }
}

export function multiply(left: Rows, right: Rows): Rows {
  return left.map((weights) => {
    const row = new Float64Array(right[0]?.length ?? 0);
    addRows(row, right, weights);
    return row;
  });
}

/** Two columns, which stand for the first less the second. */
export type Difference = readonly [number, number];

/** Adds one entry times the other for each column, and after those for each difference. */
function addProducts(
  sums: Float64Array,
  one: Float64Array,
  other: Float64Array,
  differences: readonly Difference[],
): void {
  for (let column = 0; column < one.length; column++)
    addAt(sums, column, (one[column] ?? 0) * (other[column] ?? 0));
  differences.forEach(([first, second], index) => {
    const gapIn = (row: Float64Array) => (row[first] ?? 0) - (row[second] ?? 0);
    addAt(sums, one.length + index, gapIn(one) * gapIn(other));
  });
}

/** For each column `c` of `rows`, and then each difference, cᵀ·symmetric·c. */
export function quadraticForms(
  symmetric: Matrix,
  rows: Rows,
  differences: readonly Difference[] = [],
): number[] {
  const [weights, product] = [new Float64Array(rows.length), (rows[0] ?? NO_ROW).slice()];
  const forms = new Float64Array(product.length + differences.length);
  rows.forEach((row, index) => {
    for (let other = 0; other <= index; other++)
      weights[other] = (other < index ? 2 : 1) * symmetric.get(index, other);
    addRows(product.fill(0), rows, weights);
    addProducts(forms, row, product, differences);
  });
  return [...forms];
}

/** The same for the sum of these vectors' outer products, which need not be formed. */
export function squaredProducts(
  vectors: Rows,
  rows: Rows,
  differences: readonly Difference[] = [],
): number[] {
  const product = (rows[0] ?? NO_ROW).slice();
  const squares = new Float64Array(product.length + differences.length);
  for (const vector of vectors) {
    addRows(product.fill(0), rows, vector);
    addProducts(squares, product, product, differences);
  }
  return [...squares];
}

/**
 * The `x` for which `times(x)` is about `wanted`, by conjugate gradients. `scales` are the inverse of the
 * matrix's diagonal; an unknown with a scale of 0 stays at 0.
 */
export function solve(
  times: (vector: Float64Array) => Float64Array,
  scales: Float64Array,
  wanted: Float64Array,
): Float64Array {
  const size = wanted.length;
  const [found, direction] = [new Float64Array(size), new Float64Array(size)];
  const residual = wanted.slice();
  let [first, last] = [0, Infinity];
  // Without rounding, `size` rounds would do.
  for (let round = 0; round < 10 * size; round++) {
    let error = 0;
    for (let i = 0; i < size; i++) error += (scales[i] ?? 0) * (residual[i] ?? 0) ** 2;
    first ||= error;
    if (error <= first * RESIDUAL_SHARE ** 2) break;
    for (let i = 0; i < size; i++)
      direction[i] = (scales[i] ?? 0) * (residual[i] ?? 0) + (error / last) * (direction[i] ?? 0);
    const image = times(direction);
    const length = error / dot(direction, image);
    for (let i = 0; i < size; i++) {
      addAt(found, i, length * (direction[i] ?? 0));
      addAt(residual, i, -length * (image[i] ?? 0));
    }
    last = error;
  }
  return found;
}
