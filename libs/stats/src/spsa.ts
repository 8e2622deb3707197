// Simultaneous perturbation stochastic approximation (Spall). A probe moves every parameter up or down
// at random and sets that point against its mirror image. A generation's probes all start from one
// point, so the order in which they are played does not matter.

/** Uniform on [0, 1). */
type Random = () => number;

/** Spall's exponents and his offset of a tenth of the run, as fishtest has them. */
const GAIN_DECAY = 0.602;
const REACH_DECAY = 0.101;
const OFFSET = 0.1;
/** In the last generation, a lead of 1 in every probe would move a value by this many steps. */
const LAST_GAIN = 1.5;
/** The result is the mean over this last share of the generations, which takes out much of the noise. */
const AVERAGED = 1 / 3;
const STEPS_IN_RANGE = 10;

interface Axis {
  readonly value: number;
  readonly min: number;
  readonly max: number;
  /** How far the last probes reach to either side. The first reach about half as far again. */
  readonly step?: number | undefined;
  readonly integer?: boolean | undefined;
}

export interface SpsaState {
  /** Those that are done. */
  readonly generations: number;
  readonly point: readonly number[];
  readonly estimate: readonly number[];
}

interface Probe {
  readonly signs: readonly number[];
  readonly plus: readonly number[];
  readonly minus: readonly number[];
}

const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));

/** With half a unit to either side, an integer's two values differ. */
const stepOf = ({ min, max, step, integer }: Axis) =>
  Math.max(Math.min(step ?? (max - min) / STEPS_IN_RANGE, (max - min) / 2), integer ? 0.5 : 0);

/** An integer is rounded up from `threshold`, and anything else to about a hundredth of its step. */
function settle(axis: Axis, value: number, threshold: number): number {
  const places = clamp(2 - Math.floor(Math.log10(stepOf(axis))), 0, 100);
  const near = axis.integer ? Math.floor(value + 1 - threshold) : Number(value.toFixed(places));
  return clamp(near, axis.min, axis.max) + 0;
}

export class Spsa {
  constructor(
    private readonly axes: readonly Axis[],
    private readonly generations: number,
  ) {}

  start(): SpsaState {
    const point = this.axes.map(({ value }) => value);
    return { generations: 0, point, estimate: point };
  }

  probe(state: SpsaState, random: Random): Probe {
    const signs = this.axes.map(() => (random() < 0.5 ? -1 : 1));
    // Rounding at random lets an integer's fraction count.
    const thresholds = this.axes.map(() => 1 - random());
    const towards = (side: number) =>
      this.axes.map((axis, at) => {
        const offset = side * (signs[at] ?? 0) * this.reachOf(axis, state);
        return settle(axis, (state.point[at] ?? 0) + offset, thresholds[at] ?? 0);
      });
    return { signs, plus: towards(1), minus: towards(-1) };
  }

  /** A probe's `lead` is the share of the points that `plus` took, less that of `minus`. */
  advance(
    state: SpsaState,
    results: readonly { readonly signs: readonly number[]; readonly lead: number }[],
  ): SpsaState {
    const generations = state.generations + 1;
    const offset = OFFSET * this.generations;
    const gain = LAST_GAIN * ((offset + this.generations) / (offset + generations)) ** GAIN_DECAY;
    const point = this.axes.map((axis, at) => {
      const total = results.reduce((sum, { signs, lead }) => sum + lead * (signs[at] ?? 0), 0);
      // Nothing is known of what lies beyond the probes.
      const move = clamp((gain * total) / results.length, -1, 1) * this.reachOf(axis, state);
      return clamp((state.point[at] ?? 0) + move, axis.min, axis.max);
    });
    const weight = 1 / Math.max(1, generations - Math.floor(this.generations * (1 - AVERAGED)));
    const estimate = point.map(
      (value, at) => weight * value + (1 - weight) * (state.estimate[at] ?? 0),
    );
    return { generations, point, estimate };
  }

  /** The best guess so far, fit to be written down. */
  valuesAt({ estimate }: SpsaState): number[] {
    return this.axes.map((axis, at) =>
      estimate[at] === axis.value ? axis.value : settle(axis, estimate[at] ?? 0, 0.5),
    );
  }

  private reachOf(axis: Axis, { generations }: SpsaState): number {
    return stepOf(axis) * (this.generations / (generations + 1)) ** REACH_DECAY;
  }
}
