import { MatchLogs, nothingIf, type LudusApi } from '@ludus/contracts';
import { readBundled, writeHtmlFile } from './html-file.ts';
import { describeGaps, recoverLogs, repeatMatch } from '../../../libs/ludus/src/matches/repeat.ts';
import type { Settings } from '../../../libs/ludus/src/settings.ts';
import type { Stored } from '../../../libs/ludus/src/matches/stored-match.ts';
import { warn } from './terminal.ts';

/** The page has the stored logs that the caller may see. With `wholeLogs`, those that were dropped too. */
export async function writeReplayPage(
  api: LudusApi,
  settings: Settings,
  stored: Stored,
  file: string,
  wholeLogs: boolean,
): Promise<void> {
  const { match, conditions } = stored;
  const { game, gameHash, limits } = conditions;
  const kept =
    stored.replay && (await api.getLogs(match.id).catch(nothingIf('unauthorized', 'forbidden')));
  const [replay, standIn] = stored.replay
    ? [stored.replay]
    : await repeatMatch(api, settings, stored).then((repeat) => [repeat.replay, repeat] as const);
  const known = new MatchLogs({
    replay,
    stored: kept && !replay.logsDropped ? kept : null,
    logKb: limits.logKb,
    repeats: standIn ? [standIn] : [],
  });
  const hasLogs = (kept ?? standIn) !== undefined;
  const logs = hasLogs && wholeLogs ? await recoverLogs(api, settings, stored, known) : known;
  const gaps = wholeLogs && describeGaps(logs);
  if (gaps) warn(hasLogs ? gaps : "the page has no logs, as a bot's are for its owner and admins");
  writeHtmlFile(file, 'replay', {
    data: { match: { ...match, seats: standIn?.seats ?? match.seats }, conditions, replay },
    kind: stored.spec.kind,
    repeated: standIn && { same: standIn.same },
    logs: hasLogs ? { stored: logs.sources.stored, repeats: logs.sources.repeats } : undefined,
    own: gameHash && {
      ...(await api.readGameScript(`${game}@${gameHash}`)),
      frame: readBundled('referee.html'),
    },
  });
}
