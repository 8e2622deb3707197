import {
  InputError,
  canSit,
  endingOf,
  parseBotReference,
  requireSeed,
  sideName,
  type Sided,
} from '@ludus/contracts';
import { refuseMisfits, speakerOf } from '@ludus/evaluations';
import { firstDifference } from '@ludus/match';
import { isDeepStrictEqual } from 'node:util';
import { isLocal, nameOf, readBotArgument, type GivenBot } from '../bots/given.ts';
import { contentOf } from '../bots/register.ts';
import { withArena, type Seated } from '../playing/local-arena.ts';
import type { BotFields } from '../requests.ts';
import { shellWord } from '../text.ts';
import type { Workspace } from '../ludus.ts';
import { botsBySeat, entrantsBySeat, requireSources, type PastMatch } from './replays.ts';
import type { ShownMatch } from './transcript.ts';

export function isSameMatch(one: ShownMatch, other: ShownMatch): boolean {
  return (
    firstDifference(one.replay.turns, other.replay.turns) === undefined &&
    endingOf(one.match.seats) === endingOf(other.match.seats)
  );
}

/** By the name in the standings, else by the registered one, which may have a folder before it. */
function seatOf(stored: PastMatch, bot: GivenBot, { seats }: Sided, argument: string): number {
  const wanted = nameOf(bot);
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
async function readEdit(workspace: Workspace, stored: PastMatch, text: string, fields: BotFields) {
  const { game, conditions } = stored;
  const bot = await readBotArgument(game, text, fields, workspace.settings.quotas);
  const content = await contentOf(await workspace.api(), game, bot);
  refuseMisfits(game, conditions, [speakerOf(game, nameOf(bot), content.manifest)]);
  const seat = seatOf(stored, bot, content.manifest, text);
  const bySeat = botsBySeat(stored).map((original, index) => {
    if (index !== seat) return original;
    if (!canSit(content.manifest, seat)) {
      throw new InputError(
        `in this match "${original.name}" played as ${sideName(game.rules, seat)}, which the "seats" of the edited bot rule out`,
      );
    }
    // Edited code keeps the values that its seat had, unless others are given.
    const parameters = isLocal(bot) && bot.settings.parameters ? undefined : original.parameters;
    return { ...original, hash: content.hash, parameters };
  });
  return { bot, content, seat, bySeat };
}

export type Verification = Awaited<ReturnType<typeof verifyMatch>>;

/** Plays a stored match again on this machine, perhaps `with` edited code, and compares the two. */
export async function verifyMatch(
  workspace: Workspace,
  stored: PastMatch,
  fields: BotFields & { with?: string },
) {
  const { match, conditions, spec } = stored;
  const seed = requireSeed(match, spec);
  const edit =
    fields.with === undefined ? undefined : await readEdit(workspace, stored, fields.with, fields);
  // Without the stored moves, the original bots play too.
  requireSources(stored, stored.replay && edit?.seat);
  const original = botsBySeat(stored);
  const bySeat = edit?.bySeat ?? original;
  const { again, control } = await withArena(
    workspace,
    { strict: spec.kind === 'judge' },
    async (arena) => {
      if (edit) await arena.checkBot(conditions, edit.bot, edit.content);
      const play = async (bots: Seated[]) => ({
        ...stored,
        ...(await arena.playOne(conditions, [seed], bots)),
      });
      const again = await play(bySeat);
      arena.warnOfRisk();
      if (isDeepStrictEqual(bySeat, original)) return { again, control: again };
      if (!stored.replay) return { again, control: await play(original) };
      if (isSameMatch({ ...stored, replay: stored.replay }, again)) return { again };
      // A difference is the edit's only if the stored code repeats itself. That code may be deleted, or another's.
      return { again, control: await play(original).catch(() => undefined) };
    },
  );

  // Where the moves are gone, their hash says whether the same bots have made them again.
  const repeatable = control && control.actionHash === match.actionHash;
  const earlier = stored.replay ?? (repeatable ? control.replay : undefined);
  const before = { ...stored, replay: earlier ?? again.replay };
  const turn = firstDifference(before.replay.turns, again.replay.turns);
  const same = isSameMatch(before, again) && (!!earlier || again.actionHash === match.actionHash);
  return {
    same,
    turn,
    repeatable,
    before,
    again,
    isUnedited: control === again,
    knowsMoves: !!earlier,
  };
}
