import {
  ServiceError,
  type Conditions,
  type MatchKey,
  type ParameterValues,
} from '@ludus/contracts';
import { memberInSeat, type Replay } from '@ludus/match';
import { gameFor, membersOf, type Arena } from '@ludus/runners';
import type { ShownMatch } from '../../../libs/ludus/src/matches/transcript.ts';

export interface Seated {
  readonly name: string;
  readonly hash: string;
  readonly parameters?: ParameterValues | undefined;
}

/** Plays one match, from its evaluation's seed or from a list of its own, and stores nothing. */
export async function playOne(
  arena: Arena,
  { conditions, seed }: { conditions: Conditions; seed: number | [number] },
  { sample, rotation }: Omit<MatchKey, 'pairing'>,
  bySeat: readonly Seated[],
): Promise<ShownMatch & { replay: Replay; actionHash: string }> {
  const members: Seated[] = [];
  bySeat.forEach((bot, seat) => (members[memberInSeat(seat, rotation, bySeat.length)] = bot));
  const first = sample * bySeat.length + rotation;
  const [played] = await arena.play({
    conditions,
    ...membersOf(members),
    seed,
    first,
    end: first + 1,
  });
  if (!played) throw new ServiceError('the sandbox returned no match');
  const seats = played.result.seats.map((result, seat) => ({
    bot: bySeat[seat]?.name ?? '',
    ...result,
  }));
  return {
    game: gameFor(conditions),
    conditions,
    match: { seed: played.result.seed, seats },
    replay: JSON.parse(played.replay) as Replay,
    actionHash: played.result.actionHash,
  };
}
