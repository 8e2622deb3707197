import { LudusClient } from '@ludus/client';
import {
  InputError,
  REPEAT_LOG_KB,
  conditionsOfRepeat,
  requireSeed,
  toPlayedRepeat,
  type LudusApi,
  type MatchLogs,
  type PlayedRepeat,
} from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import { settingsFor, withArena } from '../playing/local-arena.ts';
import { playOne } from '../../../../services/cli/src/play-one.ts';
import type { Settings } from '../settings.ts';
import { botsBySeat, requireSources, type Stored } from './stored-match.ts';
import { warn } from '../../../../services/cli/src/terminal.ts';

/** It bounds the size of a page, and stays well within what a server allows a member in an hour. */
const MOST_REPEATS = 20;

/** On a server by one of its workers, since another's bot may not be fetched. */
export async function repeatMatch(
  api: LudusApi,
  settings: Settings,
  stored: Stored,
  fromTurn = 0,
): Promise<PlayedRepeat> {
  const { match } = stored;
  requireSources(stored);
  if (api instanceof LudusClient) return api.playAgain(match.id, fromTurn);
  const conditions = conditionsOfRepeat(stored.conditions, fromTurn);
  const first = { sample: 0, rotation: 0 };
  const again = await withArena(api, settingsFor([stored.spec.kind], settings), (arena) =>
    playOne(
      arena,
      { conditions, seed: [requireSeed(match, stored.spec)] },
      first,
      botsBySeat(stored),
    ),
  );
  const result = { actionHash: again.actionHash, seats: [...again.match.seats] };
  return toPlayedRepeat(stored, fromTurn, result, again.replay);
}

/** Plays the match again from each turn whose logs are still missing, as far as that can be done. */
export async function recoverLogs(
  api: LudusApi,
  settings: Settings,
  stored: Stored,
  known: MatchLogs,
): Promise<MatchLogs> {
  let logs = known;
  for (let turn; (turn = logs.firstRecoverable) !== undefined;) {
    const repeats = logs.sources.repeats.length;
    if (repeats === MOST_REPEATS) {
      warn(`no more than ${(MOST_REPEATS * REPEAT_LOG_KB) / 1024} MB of a log are recovered`);
      break;
    }
    try {
      logs = logs.with(await repeatMatch(api, settings, stored, turn));
    } catch (error) {
      // A server may refuse one more repeat, and what has come is still worth having.
      if (repeats === 0 || !(error instanceof InputError)) throw error;
      warn(error.message);
      break;
    }
  }
  if (logs.partsAt !== undefined)
    warn(`played again, the match differs from turn ${count(logs.partsAt)} on`);
  return logs;
}

/** Such as "the logs of 40 turns, from 0 to 39, are cut or missing". */
export function describeGaps({ gaps }: MatchLogs): string | undefined {
  const [first, last] = [gaps[0], gaps.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  const turns =
    first === last
      ? `turn ${count(first)}`
      : `${counted(gaps.length, 'turn')}, from ${count(first)} to ${count(last)},`;
  return `the logs of ${turns} are cut or missing`;
}
