// Meetings between players, and what their pattern allows a fit to tell.

/** Games between two players; in either seat, unless its advantage is fitted. A draw is half a point. */
export interface Meeting {
  readonly first: number;
  readonly second: number;
  readonly games: number;
  readonly firstPoints: number;
}

/** An array, or a view that can be read many times and spares a large pool its million objects. */
export type Meetings = Iterable<Meeting> & { readonly length: number };

/**
 * Puts the players on steps, so that the first seat is one step up in a tree of meetings that spans each
 * group. `fits` says whether that holds in all the other meetings too.
 */
function link(players: number, meetings: Iterable<Meeting>) {
  const steps = new Int32Array(players);
  const groupOf = Array.from({ length: players }, (_, player) => [player]);
  let fits = true;
  for (const { first, second } of meetings) {
    const [one, other] = [groupOf[first], groupOf[second]];
    if (!one || !other) throw new Error(`there is no player ${Math.max(first, second)}`);
    const gap = (steps[first] ?? 0) - (steps[second] ?? 0) - 1;
    if (one === other) {
      fits &&= gap === 0;
      continue;
    }
    const [kept, moved, rise] = one.length < other.length ? [other, one, -gap] : [one, other, gap];
    for (const player of moved) {
      kept.push(player);
      groupOf[player] = kept;
      steps[player] = (steps[player] ?? 0) + rise;
    }
  }
  return { groups: [...new Set(groupOf)], fits };
}

/** The players that chains of games link, in the order of their lowest numbers. */
export function groupsOf(players: number, meetings: Iterable<Meeting>): number[][] {
  return link(players, meetings).groups.map((group) => group.sort((one, other) => one - other));
}

/** If so, moving each player by its step explains the results exactly as an advantage of the first seat would. */
export function isConfounded(players: number, meetings: Iterable<Meeting>): boolean {
  return link(players, meetings).fits;
}

/**
 * Players who took every point from the rest of their group, and that rest. Without a prior, no finite
 * gap between the two is the most likely.
 */
export function findSweep(
  players: number,
  meetings: Iterable<Meeting>,
): { winners: number[]; losers: number[] } | undefined {
  const scored = new Uint8Array(players * players);
  for (const { first, second, games, firstPoints } of meetings) {
    if (firstPoints > 0) scored[first * players + second] = 1;
    if (firstPoints < games) scored[second * players + first] = 1;
  }
  for (const group of groupsOf(players, meetings)) {
    for (const downwards of [true, false]) {
      const reached = new Set(group.slice(0, 1));
      for (const one of reached) {
        for (const other of group)
          if (scored[downwards ? one * players + other : other * players + one]) reached.add(other);
      }
      const rest = group.filter((player) => !reached.has(player));
      if (rest.length === 0) continue;
      return downwards
        ? { winners: rest, losers: [...reached] }
        : { winners: [...reached], losers: rest };
    }
  }
  return undefined;
}

/**
 * Whether the first seat's advantage can run off in this direction, with ratings that follow it, and make
 * no result less likely. Each point taken limits a gap between ratings, so this is Bellman and Ford's test.
 */
export function isAdvantageUnbounded(
  players: number,
  meetings: Iterable<Meeting>,
  direction: 1 | -1,
): boolean {
  const ratings = new Float64Array(players);
  const cap = (player: number, most: number) => {
    const tooHigh = (ratings[player] ?? 0) > most;
    if (tooHigh) ratings[player] = most;
    return Number(tooHigh);
  };
  // Only a cycle of limits that cannot all hold pushes a rating so low.
  while (ratings.every((rating) => rating > -players)) {
    let changes = 0;
    for (const { first, second, games, firstPoints } of meetings) {
      if (firstPoints > 0) changes += cap(second, (ratings[first] ?? 0) + direction);
      if (firstPoints < games) changes += cap(first, (ratings[second] ?? 0) - direction);
    }
    if (changes === 0) return true;
  }
  return false;
}
