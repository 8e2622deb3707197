import { MatchLogs, nothingIf, type LudusApi } from '@ludus/contracts';
import { readBundled, writeHtmlFile } from './html-file.ts';
import { repeatMatch } from './repeat.ts';
import type { Settings } from './settings.ts';
import type { Stored } from './stored-match.ts';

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
    !replay || (wholeLogs && lacksLogs) ? await repeatMatch(api, settings, stored) : undefined;
  const standIn = replay ? undefined : repeat;
  writeHtmlFile(file, 'replay', {
    story: {
      match: { ...match, seats: standIn?.seats ?? match.seats },
      conditions,
      replay: replay ?? standIn?.replay,
    },
    kind: stored.spec.kind,
    repeated: standIn && { same: standIn.same },
    logs: (kept ?? repeat) && { ...sources, repeats: repeat ? [repeat] : [] },
    own: gameHash && {
      ...(await api.readGameScript(`${game}@${gameHash}`)),
      frame: readBundled('referee.html'),
    },
  });
}
