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
  { opponent, seat, seats }: { opponent: Opponent; seat: number; seats: number },
  signal: AbortSignal,
  onMove: (() => void) | undefined,
) {
  // The built-in bots are isolates, and a game whose referee is a program has none.
  const hasRandom =
    isolatedVmVersion() !== undefined && !(conditions.referee ?? conditions.refereeBot);
  const partner = hasRandom ? { hash: await arena.admitRandomBot(conditions) } : opponent;
  const table = Array.from({ length: seats }, (_, each) => (each === seat ? opponent : partner));
  const faults = [];
  for (let seed = 0; seed < MATCHES; seed++) {
    const range = { conditions, ...lineupOf(table), seed: [seed], first: 0, end: 1 };
    const [match] = await arena.play(range, signal, onMove);
    const own = match?.result.seats[seat];
    if (!match || !own) throw new Error('a trial match has no result');
    const others = match.result.seats.filter((other) => other !== own);
    if (own.fault && others.every(({ rank }) => own.rank >= rank)) faults.push(own.fault);
    // A match that the partner broke off shows nothing, as in a game that lists no legal actions for it.
    else if (!others.some(({ fault }) => fault)) return [];
  }
  return faults.length >= MATCHES / 2 ? faults : [];
}

/** Why a judging cannot use these opponents, if that is so. A sound one costs a match for each seat and set of options. */
export async function tryOpponents(
  arena: Arena,
  { conditions, bots }: Job,
  { seats, sets }: Trial,
  signal: AbortSignal,
  onMove: (() => void) | undefined,
): Promise<{ problem: string; culprit: number } | undefined> {
  const sittings = bots.flatMap((opponent) =>
    Array.from({ length: seats }, (_, seat) => ({ opponent, seat, seats })).filter(({ seat }) =>
      canSit(opponent, seat),
    ),
  );
  for (const sitting of sittings) {
    for (const { label, options } of sets) {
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
      const problem = `the opponent "${sitting.opponent.name}" cannot play ${where}, so any bot would win there: it got through none of ${MATCHES} trial matches without a fault (${kinds}). Play it with "ludus run" to see why. If it plays one side only, give it "seats"`;
      return { problem, culprit: bots.indexOf(sitting.opponent) };
    }
  }
  return undefined;
}
