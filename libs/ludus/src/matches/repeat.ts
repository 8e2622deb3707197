import {
  InputError,
  MatchLogs,
  REPEAT_LOG_KB,
  conditionsOfRepeat,
  nothingIf,
  requireSeed,
  toPlayedRepeat,
  type PlayedRepeat,
} from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import type { LogEntry } from '@ludus/match';
import { withArena } from '../playing/local-arena.ts';
import { LOGS_DROPPED, REPLAY_REMOVED } from '../text.ts';
import type { Workspace } from '../ludus.ts';
import { botsBySeat, requireSources, type PastMatch } from './replays.ts';
import type { ShownMatch } from './transcript.ts';

/** It bounds the size of a page, and stays well within what a server allows a member in an hour. */
const MOST_REPEATS = 20;

/** On a server by one of its workers, since another's bot may not be fetched. */
async function repeatMatch(
  workspace: Workspace,
  stored: PastMatch,
  fromTurn = 0,
): Promise<PlayedRepeat> {
  const { match, spec } = stored;
  requireSources(stored);
  if (workspace.server) return workspace.server.playAgain(match.id, fromTurn);
  const conditions = conditionsOfRepeat(stored.conditions, fromTurn);
  const again = await withArena(workspace, { strict: spec.kind === 'judge' }, (arena) =>
    arena.playOne(conditions, [requireSeed(match, spec)], botsBySeat(stored)),
  );
  const result = { actionHash: again.actionHash, seats: again.match.seats };
  return toPlayedRepeat(stored, fromTurn, result, again.replay);
}

/** Plays the match again from each turn whose logs are still missing, as far as that can be done. */
async function recoverLogs(
  workspace: Workspace,
  stored: PastMatch,
  known: MatchLogs,
): Promise<MatchLogs> {
  let logs = known;
  for (let turn; (turn = logs.firstRecoverable) !== undefined;) {
    const repeats = logs.sources.repeats.length;
    if (repeats === MOST_REPEATS) {
      workspace.warn(
        `no more than ${(MOST_REPEATS * REPEAT_LOG_KB) / 1024} MB of a log are recovered`,
      );
      break;
    }
    try {
      logs = logs.with(await repeatMatch(workspace, stored, turn));
    } catch (error) {
      // A server may refuse one more repeat, and what has come is still worth having.
      if (repeats === 0 || !(error instanceof InputError)) throw error;
      workspace.warn(error.message);
      break;
    }
  }
  if (logs.partsAt !== undefined)
    workspace.warn(`played again, the match differs from turn ${count(logs.partsAt)} on`);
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

/** Of a match as it was played, which kept the end of each. */
export const keptLogs = ({ replay, conditions }: ShownMatch, stored: readonly LogEntry[] | null) =>
  new MatchLogs({ replay, stored, logKb: conditions.limits.logKb, repeats: [] });

/** A match with its moves, and if asked its logs. What was removed to save space is played again. */
export async function recoverMatch(workspace: Workspace, stored: PastMatch, withLogs: boolean) {
  const { match, replay } = stored;
  if (replay && !(withLogs && replay.logsDropped)) {
    const shown = { ...stored, replay };
    const logs = withLogs ? await (await workspace.api()).getLogs(match.id) : [];
    return { shown, logs: keptLogs(shown, logs), repeat: undefined };
  }
  workspace.notice(`${replay ? LOGS_DROPPED : REPLAY_REMOVED}, so it is played again`);
  const repeat = await repeatMatch(workspace, stored);
  const shown = { ...stored, match: { ...match, seats: repeat.seats }, replay: repeat.replay };
  const first = keptLogs(shown, null).with(repeat);
  return { shown, logs: withLogs ? await recoverLogs(workspace, stored, first) : first, repeat };
}

/** What a replay's page shows, with the stored logs that the caller may see. With `wholeLogs`, those that were dropped too. */
export async function readReplayPage(workspace: Workspace, stored: PastMatch, wholeLogs: boolean) {
  const api = await workspace.api();
  const { match, conditions } = stored;
  const { game, gameHash, limits } = conditions;
  const kept =
    stored.replay && (await api.getLogs(match.id).catch(nothingIf('unauthorized', 'forbidden')));
  const [replay, standIn] = stored.replay
    ? [stored.replay]
    : await repeatMatch(workspace, stored).then((repeat) => [repeat.replay, repeat] as const);
  const known = new MatchLogs({
    replay,
    stored: kept && !replay.logsDropped ? kept : null,
    logKb: limits.logKb,
    repeats: standIn ? [standIn] : [],
  });
  const hasLogs = (kept ?? standIn) !== undefined;
  const logs = hasLogs && wholeLogs ? await recoverLogs(workspace, stored, known) : known;
  const gaps = wholeLogs && describeGaps(logs);
  if (gaps)
    workspace.warn(
      hasLogs ? gaps : "the page has no logs, as a bot's are for its owner and admins",
    );
  return {
    data: { match: { ...match, seats: standIn?.seats ?? match.seats }, conditions, replay },
    kind: stored.spec.kind,
    repeated: standIn && { same: standIn.same },
    logs: hasLogs ? { stored: logs.sources.stored, repeats: logs.sources.repeats } : undefined,
    own: gameHash === undefined ? undefined : await api.readGameScript(`${game}@${gameHash}`),
  };
}
