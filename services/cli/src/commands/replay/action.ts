import {
  InputError,
  MatchLogs,
  canSit,
  optionSetOf,
  parseBotReference,
  parseMatchId,
  requireSeed,
  sideName,
  whySeedIsWithheld,
  type LudusApi,
  type Sided,
} from '@ludus/contracts';
import { refuseMisfits, speakerOf } from '@ludus/evaluations';
import { firstDifference, type LogEntry } from '@ludus/match';
import { isDeepStrictEqual } from 'node:util';
import { isLocal, nameOf, readBotArguments, type GivenBot } from '../../../../../libs/ludus/src/bots/arguments.ts';
import { checkBot, contentOf } from '../../bot-lookup.ts';
import { EXIT } from '../../exit-status.ts';
import type { BotFlags, PlaceFlags } from '../../flags.ts';
import { settingsFor, withArena } from '../../../../../libs/ludus/src/playing/local-arena.ts';
import { isStrangersGame, nameGame } from '../../../../../libs/ludus/src/games/games.ts';
import { requireGameFile } from '../../../../../libs/ludus/src/games/paths.ts';
import { playOne } from '../../play-one.ts';
import { LOGS_DROPPED, REPLAY_REMOVED } from '../../pruned.ts';
import { describeGaps, recoverLogs, repeatMatch } from '../../../../../libs/ludus/src/matches/repeat.ts';
import { writeReplayPage } from '../../replay-page.ts';
import { readSettings } from '../../../../../libs/ludus/src/settings.ts';
import {
  botsBySeat,
  entrantsBySeat,
  readMatch,
  requireSources,
  type Stored,
} from '../../../../../libs/ludus/src/matches/stored-match.ts';
import { print, printJson, shellWord, tell, warn } from '../../terminal.ts';
import { describeDifference, isSameMatch } from './difference.ts';
import { describeLine, matchLines, type ShownMatch } from '../../../../../libs/ludus/src/matches/transcript.ts';
import { withWorkspace } from '../../../../../libs/ludus/src/workspace.ts';

interface ReplayFlags extends PlaceFlags, BotFlags {
  readonly game?: string;
  readonly log?: boolean;
  readonly boards?: boolean;
  readonly verify?: boolean;
  readonly with?: string;
  readonly html?: string;
}

/** By the name in the standings, else by the registered one, which may have a folder before it. */
function seatOf(stored: Stored, bot: GivenBot, { seats }: Sided, argument: string): number {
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

/** Of a match as it was played, which kept the end of each. */
const keptLogs = ({ replay, conditions }: ShownMatch, stored: readonly LogEntry[] | null) =>
  new MatchLogs({ replay, stored, logKb: conditions.limits.logKb, repeats: [] });

function printMatch(shown: ShownMatch, logs: MatchLogs, flags: ReplayFlags, advice = ''): void {
  const entries = flags.log ? logs.entries : [];
  for (const line of matchLines(shown, entries, flags.boards ?? false)) print(line);
  if (!flags.log) return;
  const gaps = describeGaps(logs);
  if (gaps) warn(gaps + advice);
  else if (entries.length === 0) tell('The bots logged nothing');
}

async function show(api: LudusApi, stored: Stored, flags: ReplayFlags): Promise<void> {
  const { match, conditions, replay, spec } = stored;
  const logs = flags.log && replay ? await api.getLogs(match.id) : undefined;
  if (flags.json) {
    printJson({ match, conditions, replay: replay ?? null, logs });
    return;
  }
  const set = optionSetOf(spec, match.pairing)?.label;
  print(`${conditions.game}${set ? ` with ${set}` : ''}, match ${match.id}${describeLine(match)}`);
  if (replay && !(flags.log && replay.logsDropped)) {
    const shown = { ...stored, replay };
    const advice = '. With --html FILE, the match is played again to recover them';
    printMatch(shown, keptLogs(shown, logs ?? []), flags, advice);
  } else {
    tell(`${replay ? LOGS_DROPPED : REPLAY_REMOVED}, so it is played again`);
    const settings = readSettings(flags);
    const again = await repeatMatch(api, settings, stored);
    const shown = { ...stored, match: { ...match, seats: again.seats }, replay: again.replay };
    const first = keptLogs(shown, null).with(again);
    printMatch(shown, flags.log ? await recoverLogs(api, settings, stored, first) : first, flags);
    if (!again.same) warn('it came out differently: this is not the match that was counted');
  }
  if (match.seed === null)
    tell(`Positions cannot be drawn without the seed: ${whySeedIsWithheld(spec)}`);
  else if (isStrangersGame(api, conditions))
    tell(
      "The server's code is not run here. To see positions, add --game with a copy of this version",
    );
}

async function playAgain(
  api: LudusApi,
  stored: Stored,
  edited: GivenBot | undefined,
  flags: ReplayFlags,
): Promise<void> {
  const { match, game, conditions } = stored;
  const seed = requireSeed(match, stored.spec);
  const bySeat = botsBySeat(stored);
  const contents = edited && (await contentOf(api, game, edited));
  if (contents)
    refuseMisfits(game, conditions, [speakerOf(game, nameOf(edited), contents.manifest)]);
  const seat = contents ? seatOf(stored, edited, contents.manifest, flags.with ?? '') : -1;
  // Without the stored moves, the original bots play too.
  requireSources(stored, stored.replay && seat);
  const replaced = bySeat[seat];
  if (replaced && contents && !canSit(contents.manifest, seat)) {
    throw new InputError(
      `in this match "${replaced.name}" played as ${sideName(game.rules, seat)}, which the "seats" of the edited bot rule out`,
    );
  }
  const original = bySeat.map((bot) => ({ ...bot }));
  // Edited code keeps the values that its seat had, unless the command line gives others.
  if (replaced && edited && isLocal(edited) && edited.upload.settings.parameters)
    replaced.parameters = undefined;
  const here = settingsFor([stored.spec.kind], readSettings(flags));
  const { again, control } = await withArena(api, here, async (arena) => {
    if (replaced && contents) replaced.hash = await checkBot(arena, conditions, edited, contents);
    const play = (bots: typeof bySeat) =>
      playOne(arena, { conditions, seed: [seed] }, { sample: 0, rotation: 0 }, bots);
    const again = await play(bySeat);
    arena.warnOfRisk();
    if (isDeepStrictEqual(bySeat, original)) return { again, control: again };
    if (!stored.replay) return { again, control: await play(original) };
    if (isSameMatch({ ...stored, replay: stored.replay }, again)) return { again };
    // A difference is the edit's only if the stored code repeats itself. That code may be deleted, or another's.
    return { again, control: await play(original).catch(() => undefined) };
  });

  // Where the moves are gone, their hash says whether the same bots have made them again.
  const repeatable = control && control.actionHash === match.actionHash;
  const earlier = stored.replay ?? (repeatable ? control.replay : undefined);
  const before = { ...stored, replay: earlier ?? again.replay };
  const turn = firstDifference(before.replay.turns, again.replay.turns);
  const same = isSameMatch(before, again) && (!!earlier || again.actionHash === match.actionHash);
  if (flags.verify && !same) process.exitCode = EXIT.no;
  if (flags.json) {
    const { logs, ...replay } = again.replay;
    const now = { seats: again.match.seats, replay, logs: flags.log ? logs : undefined };
    printJson({
      match,
      same,
      firstDifference: turn ?? null,
      repeatable: repeatable ?? null,
      again: now,
    });
    return;
  }
  if (flags.log ?? flags.boards) {
    printMatch(again, keptLogs(again, again.replay.logs), flags);
    print('');
  }
  const verdict = same ? 'played again, it is the same in every move' : 'played again, it differs';
  const isUnedited = control === again;
  let caveat = '';
  if (edited && isUnedited) caveat = '. This is the stored code, unchanged';
  else if (!same && repeatable === false)
    caveat = '. So it does with the stored code, so the edit may not be the cause';
  print(
    `Match ${match.id}${edited ? '' : same ? ' verifies' : ' does not verify'}: ${verdict}${caveat}`,
    ...describeDifference(before, again, turn),
  );
  if (!same && !earlier) tell(`${REPLAY_REMOVED}, so the first move that differs is not known`);
  if (!same && (isUnedited || repeatable === false))
    tell(
      'A bot that reads the clock, has unseeded randomness, or comes near a limit, can play differently each time',
    );
}

export async function replay(id: string, flags: ReplayFlags): Promise<void> {
  const settings = readSettings(flags);
  if (!parseMatchId(id))
    throw new InputError(`"${id}" is not the id of a match; "ludus matches" lists them`);
  if (flags.html !== undefined && (flags.verify || flags.with !== undefined))
    throw new InputError(
      '--html shows the stored match, so it goes with neither --verify nor --with',
    );
  if (flags.game !== undefined) await nameGame(requireGameFile(flags.game));
  await withWorkspace(settings, 'read', async ({ api }) => {
    const stored = await readMatch(api, id);
    if (flags.html !== undefined) {
      await writeReplayPage(api, settings, stored, flags.html, flags.log ?? false);
      if (flags.json) printJson({ match: id, html: flags.html });
      else print(`Wrote the replay of match ${id} to ${flags.html}`);
      return;
    }
    const [edited] = await readBotArguments(
      stored.game,
      flags.with === undefined ? [] : [flags.with],
      flags,
      settings.quotas,
    );
    await (edited || flags.verify
      ? playAgain(api, stored, edited, flags)
      : show(api, stored, flags));
  });
}
