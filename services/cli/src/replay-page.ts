import { LudusClient } from '@ludus/client';
import {
  MatchLogs,
  conditionsOfRepeat,
  nothingIf,
  toPlayedRepeat,
  type LudusApi,
  type PlayedRepeat,
} from '@ludus/contracts';
import { readBundled, writeHtmlFile } from './html-file.ts';
import { withArena } from './local-arena.ts';
import { playOne } from './play-one.ts';
import type { Settings } from './settings.ts';
import { botsBySeat, type Stored } from './stored-match.ts';

/** On a server by one of its workers, since another's bot may not be fetched. */
async function playAgain(api: LudusApi, settings: Settings, stored: Stored): Promise<PlayedRepeat> {
  const { match } = stored;
  if (api instanceof LudusClient) return api.playAgain(match.id, 0);
  const conditions = conditionsOfRepeat(stored.conditions, 0);
  const first = { sample: 0, rotation: 0 };
  const again = await withArena(api, settings, (arena) =>
    playOne(arena, { conditions, seed: [match.seed] }, first, botsBySeat(stored)),
  );
  const result = { actionHash: again.actionHash, seats: [...again.match.seats] };
  return toPlayedRepeat(stored, 0, result, again.replay);
}

/** The page has the stored logs that the caller may see. With `wholeLogs`, those that were dropped too. */
export async function writeReplayPage(
  api: LudusApi,
  settings: Settings,
  stored: Stored,
  file: string,
  wholeLogs: boolean,
): Promise<void> {
  const { match, conditions, replay } = stored;
  const { game, gameHash, limits } = conditions;
  const kept =
    replay && (await api.getLogs(match.id).catch(nothingIf('unauthorized', 'forbidden')));
  const sources = { stored: kept && !replay.logsDropped ? kept : null, repeats: [] };
  const lacksLogs = kept && new MatchLogs({ ...sources, replay, logKb: limits.logKb }).hasGaps;
  const repeat =
    !replay || (wholeLogs && lacksLogs) ? await playAgain(api, settings, stored) : undefined;
  const standIn = replay ? undefined : repeat;
  writeHtmlFile(file, 'replay', {
    story: {
      match: { ...match, seats: standIn?.seats ?? match.seats },
      conditions,
      replay: replay ?? standIn?.replay,
    },
    repeated: standIn && { same: standIn.same },
    logs: (kept ?? repeat) && { ...sources, repeats: repeat ? [repeat] : [] },
    own: gameHash && {
      ...(await api.readGameScript(`${game}@${gameHash}`)),
      frame: readBundled('referee.html'),
    },
  });
}
