/**
 * In one match, which is over four minutes of watching the clock. They are kept outside the bot's memory
 * limit. A repeat reads later times afresh, and a doubtful fault stands if that changes the bot's moves.
 */
const MAX_TIMES = 2 ** 18;

/**
 * What a bot's `Date` said during one call. A repeat of the call is told the same, so that a bot which
 * thinks until a deadline, or draws lots by the time, makes the same move again.
 */
export class BotClock {
  /** Pairs of a time and how often in a row it was read. */
  private runs: number[] = [];
  private earlier: number[] | undefined;
  private at = 0;
  private times = 0;

  /** For a new match. */
  reset(): void {
    this.times = 0;
  }

  /** `readings` are those of the call that this one repeats. */
  begin(readings: string | undefined): void {
    if (this.runs.length > 0) this.runs = [];
    this.earlier = readings?.split(',').map(Number);
    this.times += (this.earlier?.length ?? 0) / 2;
    this.at = 0;
  }

  read(nowMs: number): number {
    const { runs, earlier } = this;
    const [time, left] = [earlier?.[this.at], earlier?.[this.at + 1]];
    if (earlier && time !== undefined && left !== undefined) {
      if (left > 1) earlier[this.at + 1] = left - 1;
      else this.at += 2;
      return time;
    }
    const count = runs.at(-1);
    if (count !== undefined && runs.at(-2) === nowMs) runs[runs.length - 1] = count + 1;
    else if (this.times++ < MAX_TIMES) runs.push(nowMs, 1);
    return nowMs;
  }

  /** Undefined if the call did not look. */
  get readings(): string | undefined {
    return this.runs.length > 0 ? this.runs.join() : undefined;
  }
}
