import type { Seat } from '@ludus/match';
import { DIRECTIONS, makeCell, parseCell, type Board, type Bug, type Cell } from './position.ts';

/** The most rows or columns that a board may span: a hive of all 22 pieces in a line. */
export const MAX_SPAN = 22;
const MARGIN = 3;
const WIDTH = MAX_SPAN + 2 * MARGIN;
const STEPS = DIRECTIONS.map(([dq, dr]) => dq * WIDTH + dr);
/** Each step with its flanks, the two cells that touch both of its ends. */
const GAPS = STEPS.map((step, index) => ({
  step,
  left: STEPS[(index + 1) % 6] ?? 0,
  right: STEPS[(index + 5) % 6] ?? 0,
}));
type Gap = (typeof GAPS)[number];

/** A cell's place in a grid. */
type Spot = number;

export interface Top {
  readonly cell: Cell;
  readonly spot: Spot;
  readonly owner: Seat;
  readonly bug: Bug;
  readonly height: number;
}

/** A board with numbers for cells, on which the ways that pieces move are worked out. */
export class Grid {
  readonly tops: Top[] = [];
  /** By spot, the index in `tops` plus one. */
  private readonly occupants = new Uint8Array(WIDTH * WIDTH);
  private readonly corner: readonly [number, number];
  private lifted: Top | undefined;
  private cutVertices: Set<Top> | undefined;

  constructor(board: Board) {
    const stacks = Object.entries(board).map(([cell, stack]) => ({
      cell,
      stack,
      at: parseCell(cell),
    }));
    const least = (axis: 0 | 1) => Math.min(...stacks.map(({ at }) => at[axis])) - MARGIN;
    this.corner = [least(0), least(1)];
    for (const { cell, stack, at } of stacks) {
      const piece = stack.at(-1);
      if (!piece) throw new Error(`hive: the stack on ${cell} is empty`);
      const [owner, bug] = piece;
      const spot = (at[0] - this.corner[0]) * WIDTH + at[1] - this.corner[1];
      this.occupants[spot] = this.tops.push({ cell, spot, owner, bug, height: stack.length });
    }
  }

  /** The empty cells that touch this seat's colour and not the other. */
  placements(seat: Seat): Cell[] {
    const spots = new Set<Spot>();
    for (const { spot, owner } of this.tops)
      if (owner === seat)
        for (const step of STEPS) if (!this.topAt(spot + step)) spots.add(spot + step);
    return [...spots].filter((spot) => this.enemiesAround(spot, seat) === 0).map(this.cellAt);
  }

  enemiesAround(spot: Spot, seat: Seat): number {
    let enemies = 0;
    for (const step of STEPS) if (this.topAt(spot + step)?.owner === 1 - seat) enemies++;
    return enemies;
  }

  /** Whether lifting it would split the hive. */
  isPinned(top: Top): boolean {
    return top.height === 1 && (this.cutVertices ??= this.findCutVertices()).has(top);
  }

  /** Only a position that was handed to Ludus can be split. */
  isSplit(): boolean {
    const reached = new Set(this.tops.slice(0, 1));
    for (const top of reached)
      for (const step of STEPS) reached.add(this.topAt(top.spot + step) ?? top);
    return reached.size < this.tops.length;
  }

  /** Where a piece that is not pinned can go. */
  destinations(top: Top): Cell[] {
    this.lifted = top;
    const spots = this.reach(top);
    this.lifted = undefined;
    return spots.map(this.cellAt);
  }

  private readonly cellAt = (spot: Spot): Cell =>
    makeCell(Math.floor(spot / WIDTH) + this.corner[0], (spot % WIDTH) + this.corner[1]);

  private topAt(spot: Spot): Top | undefined {
    const occupant = this.occupants[spot];
    return occupant ? this.tops[occupant - 1] : undefined;
  }

  private heightAt(spot: Spot): number {
    const top = this.topAt(spot);
    return top ? top.height - Number(top === this.lifted) : 0;
  }

  private reach({ spot, bug }: Top): Spot[] {
    switch (bug) {
      case 'Q':
        return this.slides(spot);
      case 'B':
        return GAPS.filter((gap) => this.passes(spot, gap)).map(({ step }) => spot + step);
      case 'S':
        return [...new Set(this.walks([spot]))];
      case 'A': {
        const seen = new Set([spot]);
        for (const reached of seen) for (const next of this.slides(reached)) seen.add(next);
        return [...seen].slice(1);
      }
      case 'G':
        return STEPS.filter((step) => this.topAt(spot + step)).map((step) => {
          let landing = spot + step;
          while (this.topAt(landing)) landing += step;
          return landing;
        });
    }
  }

  /** The beetle's rule. On the ground it is the rule for a slide: exactly one flank is occupied. */
  private passes(from: Spot, { step, left, right }: Gap): boolean {
    const level = Math.max(this.heightAt(from), this.heightAt(from + step));
    const one = this.heightAt(from + left);
    const other = this.heightAt(from + right);
    return Math.min(one, other) <= level && level + one + other > 0;
  }

  private slides(from: Spot): Spot[] {
    const spots = [];
    for (const gap of GAPS)
      if (this.heightAt(from + gap.step) === 0 && this.passes(from, gap))
        spots.push(from + gap.step);
    return spots;
  }

  /** The ends of a spider's paths that begin so. */
  private walks(path: readonly Spot[]): Spot[] {
    const onward = this.slides(path.at(-1) ?? 0).filter((spot) => !path.includes(spot));
    return path.length === 3 ? onward : onward.flatMap((spot) => this.walks([...path, spot]));
  }

  /** The pieces whose cells hold the hive together, by Hopcroft and Tarjan's depth-first search. */
  private findCutVertices(): Set<Top> {
    const cutVertices = new Set<Top>();
    const depths = new Map<Top, number>();
    const lowestFrom = (top: Top, depth: number): number => {
      depths.set(top, depth);
      let lowest = depth;
      let branches = 0;
      for (const step of STEPS) {
        const next = this.topAt(top.spot + step);
        if (!next) continue;
        const known = depths.get(next);
        const reached = known ?? lowestFrom(next, depth + 1);
        if (known === undefined && reached >= depth) branches++;
        lowest = Math.min(lowest, reached);
      }
      if (branches > (depth === 0 ? 1 : 0)) cutVertices.add(top);
      return lowest;
    };
    for (const top of this.tops) if (!depths.has(top)) lowestFrom(top, 0);
    return cutVertices;
  }
}
