// A stored match: read, or played again for what was removed of it.

import {
  InputError,
  MatchLogs,
  REPEAT_LOG_KB,
  conditionsOf,
  conditionsOfRepeat,
  nothingIf,
  parseMatchId,
  requireSeed,
  toPlayedRepeat,
  whyUnrepeatable,
  whyUnseeded,
  type EvaluationSpec,
  type LudusApi,
  type Match,
  type PlayedRepeat,
  type PublicReplay,
} from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import type { LogEntry } from '@ludus/match';
import { recallGame, requireGameFile, takeGame } from '../games/games.ts';
import type { Ludus } from '../ludus.ts';
import { arenaOf } from '../playing/local-arena.ts';
import { LOGS_DROPPED, REPLAY_REMOVED } from '../text.ts';
import type { ShownMatch } from './transcript.ts';

export interface PastMatch extends Omit<ShownMatch, 'replay'> {
  readonly replay: PublicReplay | undefined;
  readonly match: Match;
  readonly spec: EvaluationSpec;
}

/** Of a match that exists. Nothing if its replay was removed to stay within the budget. */
export function findReplay(api: LudusApi, id: string): Promise<PublicReplay | undefined> {
  return api.getReplay(id).catch(nothingIf('not-found'));
}

const versionOf = (name: string, hash: string | undefined) =>
  hash === undefined ? name : `${name}@${hash.slice(0, 12)}`;

/** `gameFile` is the user's own copy of the game that it was played with. */
export async function readMatch(ludus: Ludus, id: string, gameFile?: string): Promise<PastMatch> {
  if (!parseMatchId(id))
    throw new InputError(`"${id}" is not the id of a match; "ludus matches" lists them`);
  const copy =
    gameFile === undefined ? undefined : await takeGame(ludus, requireGameFile(gameFile));
  const api = await ludus.api();
  const match = await api.getMatch(id);
  const [{ spec }, replay] = await Promise.all([
    api.getEvaluation(match.evaluation),
    findReplay(api, id),
  ]);
  const conditions = conditionsOf(spec, match.pairing, match.options);
  if (copy && copy.hash !== conditions.gameHash) {
    const given = versionOf(copy.outline.name, copy.hash);
    const played = versionOf(conditions.game, conditions.gameHash);
    throw new InputError(`the game given is ${given}, but this was played with ${played}`);
  }
  return { game: await recallGame(ludus, conditions), conditions, match, replay, spec };
}

export function entrantsBySeat({ match, spec }: PastMatch) {
  return match.seats.flatMap(({ bot }) => spec.entrants.filter(({ name }) => name === bot));
}

export function refuseIf({ match }: PastMatch, obstacle: string | undefined): void {
  if (obstacle)
    throw new InputError(`match ${match.id} cannot be played again: ${obstacle}`, 'conflict');
}

/** Refuses if a deleted bot would have to play. Other code may take the seat that is `replaced`. */
export function requireSources(stored: PastMatch, replaced?: number): void {
  refuseIf(stored, whyUnrepeatable(entrantsBySeat(stored).filter((_, seat) => seat !== replaced)));
}

/** In `ugi` the referee is a registered bot too. A server gives its own reason for a refusal. */
export async function requireReferee(ludus: Ludus, stored: PastMatch): Promise<void> {
  const { refereeBot } = stored.conditions;
  if (!refereeBot || ludus.server) return;
  const api = await ludus.api();
  const found = await api
    .readPackage(refereeBot.hash, { start: 0, end: 1 })
    .catch(nothingIf('not-found'));
  if (!found) refuseIf(stored, 'its referee was deleted, and its source is erased');
}

export function botsBySeat(stored: PastMatch) {
  return entrantsBySeat(stored).map(({ name, hash, pace }, seat) => ({
    name,
    hash,
    pace,
    parameters: stored.match.seats[seat]?.parameters,
  }));
}

/** It bounds the size of a page, and stays well within what a server allows a member in an hour. */
const MOST_REPEATS = 20;

/** On a server by one of its workers, since another's bot may not be fetched. */
export async function repeatMatch(
  ludus: Ludus,
  stored: PastMatch,
  fromTurn = 0,
): Promise<PlayedRepeat> {
  const { match, spec } = stored;
  refuseIf(stored, whyUnseeded(stored.conditions));
  requireSources(stored);
  if (ludus.server) return ludus.server.playAgain(match.id, fromTurn);
  await requireReferee(ludus, stored);
  const conditions = conditionsOfRepeat(stored.conditions, fromTurn);
  const arena = await arenaOf(ludus, spec.kind);
  const again = await arena.playOne(conditions, [requireSeed(match, spec)], botsBySeat(stored));
  const result = { actionHash: again.actionHash, seats: again.match.seats };
  return toPlayedRepeat(stored, fromTurn, result, again.replay);
}

/** Plays the match again from each turn whose logs are still missing, as far as that can be done. */
async function recoverLogs(ludus: Ludus, stored: PastMatch, known: MatchLogs): Promise<MatchLogs> {
  let logs = known;
  for (let turn; (turn = logs.firstRecoverable) !== undefined;) {
    const repeats = logs.sources.repeats.length;
    if (repeats === MOST_REPEATS) {
      ludus.warn(`no more than ${(MOST_REPEATS * REPEAT_LOG_KB) / 1024} MB of a log are recovered`);
      break;
    }
    try {
      logs = logs.with(await repeatMatch(ludus, stored, turn));
    } catch (error) {
      // A server may refuse one more repeat, and what has come is still worth having.
      if (repeats === 0 || !(error instanceof InputError)) throw error;
      ludus.warn(error.message);
      break;
    }
  }
  if (logs.partsAt !== undefined)
    ludus.warn(`played again, the match differs from turn ${count(logs.partsAt)} on`);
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

/** A match with its moves, and if asked its logs, of which the store has `kept` these. What was removed to save space is played again. */
export async function recoverMatch(
  ludus: Ludus,
  stored: PastMatch,
  withLogs: boolean,
  kept: readonly LogEntry[] = [],
) {
  const { match, replay } = stored;
  if (replay && !(withLogs && replay.logsDropped)) {
    const shown = { ...stored, replay };
    return { shown, logs: keptLogs(shown, kept), repeat: undefined };
  }
  ludus.notice(`${replay ? LOGS_DROPPED : REPLAY_REMOVED}, so it is played again`);
  const repeat = await repeatMatch(ludus, stored);
  const shown = { ...stored, match: { ...match, seats: repeat.seats }, replay: repeat.replay };
  const first = keptLogs(shown, null).with(repeat);
  return { shown, logs: withLogs ? await recoverLogs(ludus, stored, first) : first, repeat };
}

/** What a replay's page shows, with the stored logs that the caller may see. With `wholeLogs`, those that were dropped too. */
export async function readReplayPage(ludus: Ludus, stored: PastMatch, wholeLogs: boolean) {
  const api = await ludus.api();
  const { match, conditions } = stored;
  const { game, gameHash, limits } = conditions;
  const kept =
    stored.replay && (await api.getLogs(match.id).catch(nothingIf('unauthorized', 'forbidden')));
  const [replay, standIn] = stored.replay
    ? [stored.replay]
    : await repeatMatch(ludus, stored).then((repeat) => [repeat.replay, repeat] as const);
  const known = new MatchLogs({
    replay,
    stored: kept && !replay.logsDropped ? kept : null,
    logKb: limits.logKb,
    repeats: standIn ? [standIn] : [],
  });
  const hasLogs = (kept ?? standIn) !== undefined;
  const logs = hasLogs && wholeLogs ? await recoverLogs(ludus, stored, known) : known;
  const gaps = wholeLogs && describeGaps(logs);
  if (gaps)
    ludus.warn(hasLogs ? gaps : "the page has no logs, as a bot's are for its owner and admins");
  return {
    data: { match: { ...match, seats: standIn?.seats ?? match.seats }, conditions, replay },
    kind: stored.spec.kind,
    repeated: standIn && { same: standIn.same },
    logs: hasLogs ? { stored: logs.sources.stored, repeats: logs.sources.repeats } : undefined,
    own:
      gameHash === undefined || conditions.referee
        ? undefined
        : await api.readGameScript(`${game}@${gameHash}`),
  };
}
