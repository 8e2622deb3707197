// An opponent that cannot play would pass every student. Its faults in their games are no evidence of
// that, since a student may provoke them, so it is tried beforehand against a bot that nobody controls.

import { canSit, type Conditions, type Job, type Trial } from '@ludus/contracts';
import { isolatedVmVersion, lineupOf, type Arena } from '@ludus/runners';

const MATCHES = 6;

type Opponent = Job['bots'][number];

/** The opponent's faults in one seat, or none once it has got through a match there. */
async function faultsInTrial(
  arena: Arena,
  conditions: Conditions,
  { opponent, seat }: { opponent: Opponent; seat: number },
  signal: AbortSignal,
  onMove: (() => void) | undefined,
) {
  // The built-in bots are isolates.
  const partner =
    isolatedVmVersion() === undefined ? opponent : { hash: await arena.admitRandomBot(conditions) };
  const faults = [];
  for (let seed = 0; seed < MATCHES; seed++) {
    const members = lineupOf(seat === 0 ? [opponent, partner] : [partner, opponent]);
    const range = { conditions, ...members, seed: [seed], first: 0, end: 1 };
    const [match] = await arena.play(range, signal, onMove);
    const [own, other] = [match?.result.seats[seat], match?.result.seats[1 - seat]];
    if (!own || !other) throw new Error('a trial match has no result');
    if (own.fault && own.rank >= other.rank) faults.push(own.fault);
    // A match that the partner broke off shows nothing, as in a game that lists no legal actions for it.
    else if (!other.fault) return [];
  }
  return faults.length >= MATCHES / 2 ? faults : [];
}

/** Why a judging cannot use these opponents, if that is so. A sound one costs a match for each seat and set of options. */
export async function tryOpponents(
  arena: Arena,
  { conditions, bots }: Job,
  trial: Trial,
  signal: AbortSignal,
  onMove: (() => void) | undefined,
): Promise<{ problem: string; culprit: number } | undefined> {
  const sittings = bots.flatMap((opponent) =>
    [0, 1].filter((seat) => canSit(opponent, seat)).map((seat) => ({ opponent, seat })),
  );
  for (const sitting of sittings) {
    for (const { label, options } of trial) {
      const faults = await faultsInTrial(
        arena,
        { ...conditions, options },
        sitting,
        signal,
        onMove,
      );
      if (faults.length === 0) continue;
      // A fault's message is for the bot's owner, who may not be the one who judges.
      const kinds = [...new Set(faults.map(({ kind }) => kind))].join(', ');
      const where = `${label && `with ${label} `}in seat ${sitting.seat + 1}`;
      const problem = `the opponent "${sitting.opponent.name}" cannot play ${where}, so any bot would win there: it got through none of ${MATCHES} trial matches without a fault (${kinds}). Play it against builtin:random with "ludus run" to see why. If it plays one side only, give it "seats"`;
      return { problem, culprit: bots.indexOf(sitting.opponent) };
    }
  }
  return undefined;
}
