// A stored match: read, played again for what was removed of it, or verified.

import {
  InputError,
  MatchLogs,
  REPEAT_LOG_KB,
  canSit,
  conditionsOf,
  conditionsOfRepeat,
  nothingIf,
  parseBotReference,
  parseMatchId,
  requireSeed,
  sideName,
  toPlayedRepeat,
  whyUnrepeatable,
  whyUnseeded,
  type EvaluationSpec,
  type LudusApi,
  type Match,
  type PlayedRepeat,
  type PublicReplay,
} from '@ludus/contracts';
import { refuseMisfits, speakerOf } from '@ludus/evaluations';
import { count, counted } from '@ludus/format';
import { firstDifference, type LogEntry } from '@ludus/match';
import type { Debugging } from '@ludus/runners';
import { isDeepStrictEqual } from 'node:util';
import { checkBot, isLocal, readWholeBot, type WholeBot } from '../bots/given.ts';
import { recallGame, requireGameFile, takeGame } from '../games/games.ts';
import type { Ludus } from '../ludus.ts';
import { arenaOf, type Seated } from '../playing/local-arena.ts';
import type { BotFields } from '../requests.ts';
import { LOGS_DROPPED, REPLAY_REMOVED, shellWord } from '../text.ts';
import { admitDebugging, type DebugFields } from './debugging.ts';
import { isSameMatch, type ShownMatch } from './transcript.ts';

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

function refuseIf({ match }: PastMatch, obstacle: string | undefined): void {
  if (obstacle)
    throw new InputError(`match ${match.id} cannot be played again: ${obstacle}`, 'conflict');
}

/** Refuses if a deleted bot would have to play. Other code may take the seat that is `replaced`. */
function requireSources(stored: PastMatch, replaced?: number): void {
  refuseIf(stored, whyUnrepeatable(entrantsBySeat(stored).filter((_, seat) => seat !== replaced)));
}

/** In `ugi` the referee is a registered bot too. A server gives its own reason for a refusal. */
async function requireReferee(ludus: Ludus, stored: PastMatch): Promise<void> {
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

/** By the name in the standings, else by the registered one, which may have a folder before it. */
function seatOf(stored: PastMatch, bot: WholeBot, argument: string): number {
  const [wanted, { seats }] = [bot.name, bot.manifest];
  const entrants = entrantsBySeat(stored);
  const named = entrants.findIndex(({ name }) => name === wanted);
  if (named >= 0) return named;
  const [akin, rival] = entrants.filter(
    (entrant) => parseBotReference(entrant.bot).name.split('/').at(-1) === wanted,
  );
  if (akin && !rival) return entrants.indexOf(akin);
  if (seats?.[0] !== undefined) return seats[0] - 1;
  const choices = entrants.map(
    ({ name }) => `--with ${shellWord(`${name}=${argument.replace(/^[^=]+=/, '')}`)}`,
  );
  throw new InputError(
    `the name "${wanted}" does not say whose seat it takes; use ${choices.join(' or ')}`,
  );
}

/** Puts edited code in the seat of the bot of its name. */
async function readEdit(ludus: Ludus, stored: PastMatch, text: string, fields: BotFields) {
  const { game, conditions } = stored;
  const bot = await readWholeBot(ludus, game, text, fields);
  refuseMisfits(game, conditions, [speakerOf(game, bot.name, bot.manifest)]);
  const { given } = bot;
  const seat = seatOf(stored, bot, text);
  const bySeat = botsBySeat(stored).map((original, index) => {
    if (index !== seat) return original;
    if (!canSit(bot.manifest, seat)) {
      throw new InputError(
        `in this match "${original.name}" played as ${sideName(game.rules, seat)}, which the "seats" of the edited bot rule out`,
      );
    }
    // Edited code keeps the values that its seat had, unless others are given.
    const parameters =
      isLocal(given) && given.settings.parameters ? undefined : original.parameters;
    return { ...original, hash: bot.hash, parameters, pace: bot.pace ?? original.pace };
  });
  return { bot, seat, bySeat };
}

/** Plays a stored match again on this machine, perhaps `with` edited code, and compares the two. */
export async function verifyMatch(
  ludus: Ludus,
  stored: PastMatch,
  fields: BotFields & DebugFields & { with?: string; signal?: AbortSignal },
) {
  const { match, conditions, spec } = stored;
  refuseIf(stored, whyUnseeded(conditions));
  const seed = requireSeed(match, spec);
  const edit =
    fields.with === undefined ? undefined : await readEdit(ludus, stored, fields.with, fields);
  // Without the stored moves, the original bots play too.
  requireSources(stored, stored.replay && edit?.seat);
  await requireReferee(ludus, stored);
  const original = botsBySeat(stored);
  const bySeat = edit?.bySeat ?? original;
  const arena = await arenaOf(ludus, spec.kind);
  const debugging = edit && admitDebugging(ludus, stored, edit, fields);
  // A bot that fails at its start is to do so under the wrapper.
  if (edit && debugging?.wrapper) arena.admit(edit.bot);
  else if (edit) await checkBot(ludus, conditions, edit.bot);
  const { signal } = fields;
  const play = (bots: Seated[], debugging?: Debugging) =>
    arena.playOne(conditions, [seed], bots, { debugging, signal });
  const again = { ...stored, ...(await play(bySeat, debugging)) };
  arena.warnOfRisk();

  // A difference is the edit's only if the stored code repeats itself.
  const isUnedited = isDeepStrictEqual(bySeat, original);
  let control;
  if (isUnedited && !debugging) control = again;
  else if (!stored.replay) control = await play(original);
  // That code may be deleted, or another's.
  else if (!isSameMatch({ ...stored, replay: stored.replay }, again))
    control = await play(original).catch(() => undefined);
  signal?.throwIfAborted();

  // Where the moves are gone, their hash says whether the same bots have made them again.
  const repeatable = control && control.actionHash === match.actionHash;
  const earlier = stored.replay ?? (repeatable ? control?.replay : undefined);
  const before = { ...stored, replay: earlier ?? again.replay };
  const turn = firstDifference(before.replay.turns, again.replay.turns);
  const same = isSameMatch(before, again) && (!!earlier || again.actionHash === match.actionHash);
  return { same, turn, repeatable, before, again, isUnedited, knowsMoves: !!earlier };
}
