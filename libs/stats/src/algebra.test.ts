import { createRandom } from '@ludus/match';
import { Matrix, inverse } from 'ml-matrix';
import { expect, it } from 'vitest';
import { invert, quadraticForms, squaredProducts } from './algebra.ts';

const rowsOf = (matrix) => matrix.to2DArray().map((row) => Float64Array.from(row));
const near = (values) => values.map((value) => expect.closeTo(value, 8));

it.each([1, 7, 8, 21])('agrees with ml-matrix on %i rows, some with zeros', (size) => {
  const random = createRandom(1, size);
  const sparse = () =>
    Matrix.rand(size, size, { random: () => (random() < 0.6 ? 0 : random() - 0.5) });
  const [root, columns] = [sparse(), sparse()];
  const square = root.transpose().mmul(root);
  const forms = near(columns.transpose().mmul(square).mmul(columns).diag());
  expect(quadraticForms(square, rowsOf(columns))).toEqual(forms);
  expect(squaredProducts(rowsOf(root), rowsOf(columns))).toEqual(forms);

  square.add(Matrix.eye(size));
  const rows = rowsOf(square).map((row, index) => row.fill(0, 0, index));
  invert(rows);
  expect(rows.flatMap((row) => [...row])).toEqual(near(inverse(square).to1DArray()));
});
