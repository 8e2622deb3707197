// A stored match, played again on this machine and compared with what was stored.

import {
  InputError,
  canSit,
  parseBotReference,
  requireSeed,
  sideName,
  whyUnseeded,
} from '@ludus/contracts';
import { refuseMisfits, speakerOf } from '@ludus/evaluations';
import { firstDifference } from '@ludus/match';
import type { Debugging } from '@ludus/runners';
import { isDeepStrictEqual } from 'node:util';
import { checkBot, isLocal, readWholeBot, type WholeBot } from '../bots/given.ts';
import type { Ludus } from '../ludus.ts';
import { arenaOf, type Seated } from '../playing/local-arena.ts';
import type { BotFields } from '../requests.ts';
import { shellWord } from '../text.ts';
import { admitDebugging, type DebugFields } from './debugging.ts';
import {
  botsBySeat,
  entrantsBySeat,
  refuseIf,
  requireReferee,
  requireSources,
  type PastMatch,
} from './replays.ts';
import { isSameMatch } from './transcript.ts';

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
