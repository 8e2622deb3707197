// Anchors that games link have given gaps between them, so in a fit they move as one.

import { addAt, type Rows } from './algebra.ts';
import { groupsOf, type Meeting, type Meetings } from './groups.ts';

/** Of each group's anchors, the one with the lowest number leads. It stands for them all among the unknowns. */
export class Ties {
  private readonly leaders = new Map<number, number>();
  /** From the mean of its group's anchors. */
  private readonly offsets = new Map<number, number>();

  constructor(
    players: number,
    private readonly meetings: Meetings,
    anchors: ReadonlyMap<number, number> = new Map(),
  ) {
    for (const group of anchors.size > 1 ? groupsOf(players, meetings) : []) {
      const [leader, ...followers] = group.filter((player) => anchors.has(player));
      if (leader === undefined) continue;
      const elos = [leader, ...followers].map(
        (player) => [player, anchors.get(player) ?? 0] as const,
      );
      const mean = elos.reduce((sum, [, elo]) => sum + elo, 0) / elos.length;
      for (const [player, elo] of elos) this.offsets.set(player, elo - mean);
      for (const player of followers) this.leaders.set(player, leader);
    }
  }

  get followers(): number[] {
    return [...this.leaders.keys()];
  }

  leaderOf(player: number): number {
    return this.leaders.get(player) ?? player;
  }

  /** Ratings with the given gaps, from which a fit can start. */
  start(length: number): Float64Array {
    return new Float64Array(length).map((_, player) => this.offsets.get(player) ?? 0);
  }

  /** As if the leader had played all of its followers' games. That is enough to tell what a fit can find. */
  *merged(): Generator<Meeting> {
    for (const meeting of this.meetings)
      yield {
        ...meeting,
        first: this.leaderOf(meeting.first),
        second: this.leaderOf(meeting.second),
      };
  }

  /** Moves each follower's share of a gradient to its leader, in place. */
  gather(vector: Float64Array): Float64Array {
    for (const [follower, leader] of this.leaders) {
      addAt(vector, leader, vector[follower] ?? 0);
      vector[follower] = 0;
    }
    return vector;
  }

  /** Gives each follower its leader's step. */
  spread(vector: Float64Array): Float64Array {
    if (this.leaders.size === 0) return vector;
    return vector.map((_, unknown) => vector[this.leaderOf(unknown)] ?? 0);
  }

  /** The same for both sides of the upper triangle of an information matrix. */
  gatherMatrix(rows: Rows): void {
    for (const [follower, leader] of this.leaders) {
      for (let other = 0; other < rows.length; other++) {
        const [row, column] = [rows[Math.min(follower, other)], Math.max(follower, other)];
        const to = other === follower ? leader : other;
        // What stood on both sides of the diagonal now falls on it twice.
        const amount = (row?.[column] ?? 0) * (other === leader ? 2 : 1);
        addAt(rows[Math.min(leader, to)], Math.max(leader, to), amount);
        if (row) row[column] = 0;
      }
    }
  }
}
