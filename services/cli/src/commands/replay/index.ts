import {
  InputError,
  optionSetOf,
  whySeedIsWithheld,
  whyUnseeded,
  type MatchLogs,
} from '@ludus/contracts';
import type { Ludus, PastMatch, ShownMatch } from '@ludus/ludus';
import type { BotFields } from '@ludus/ludus/requests';
import { REPLAY_REMOVED } from '@ludus/ludus/text';
import { Option, type Command } from 'commander';
import { sandboxOption, withBotSettings, withLudus, withPlace, type Library } from '../../flags.ts';
import { EXIT, print, printEither, printJson, tell, warn, type Output } from '../../terminal.ts';
import { readBundled, writeHtmlFile } from '../../views/html-file.ts';
import { describeLine } from '../../views/standings.ts';
import { printInput, startDebugging, type DebugFlags } from './debugging.ts';

interface ReplayFlags extends Output, BotFields, DebugFlags {
  readonly match: string;
  readonly game?: string;
  readonly log?: boolean;
  readonly boards?: boolean;
  readonly verify?: boolean;
  readonly with?: string;
  readonly html?: string;
  readonly input?: string;
}

function printMatch(
  library: Library,
  shown: ShownMatch,
  logs: MatchLogs,
  flags: ReplayFlags,
  advice = '',
): void {
  const entries = flags.log ? logs.entries : [];
  for (const line of library.matchLines(shown, entries, flags.boards ?? false)) print(line);
  if (!flags.log) return;
  const gaps = library.describeGaps(logs);
  if (gaps) warn(gaps + advice);
  else if (entries.length === 0) tell('The bots logged nothing');
}

async function show(ludus: Ludus, flags: ReplayFlags, library: Library, stored: PastMatch) {
  const { match, conditions, replay, spec } = stored;
  // Asked for first, so that a refusal is the only output.
  const kept = flags.log && replay ? await (await ludus.api()).getLogs(match.id) : undefined;
  if (flags.json) {
    printJson({ match, conditions, replay: replay ?? null, logs: kept });
    return;
  }
  const set = optionSetOf(spec, match.pairing)?.label;
  print(`${conditions.game}${set ? ` with ${set}` : ''}, match ${match.id}${describeLine(match)}`);
  const { shown, logs, repeat } = await library.recoverMatch(
    ludus,
    stored,
    flags.log ?? false,
    kept,
  );
  const unseeded = whyUnseeded(conditions);
  const advice = unseeded
    ? `. The match cannot be played again to recover them: ${unseeded}`
    : '. With --html FILE, the match is played again to recover them';
  printMatch(library, shown, logs, flags, repeat ? '' : advice);
  if (repeat && !repeat.same)
    warn('it came out differently: this is not the match that was counted');
  if (match.seed === null) {
    const lack = conditions.referee
      ? 'Only the answers are shown, as the inputs would give away the seed'
      : 'Positions cannot be drawn without the seed';
    tell(`${lack}: ${whySeedIsWithheld(spec)}`);
  } else if (conditions.referee) {
    if (flags.boards) tell('There are no boards to draw, as the referee is a program');
  } else if (ludus.isStrangersGame(conditions))
    tell(
      "The server's code is not run here. To see positions, add --game with a copy of this version",
    );
}

async function verify(ludus: Ludus, flags: ReplayFlags, library: Library, stored: PastMatch) {
  const { match, conditions } = stored;
  const debugging = startDebugging(flags);
  const verification = await library
    .verifyMatch(ludus, stored, { ...flags, ...debugging })
    .catch((error: unknown) => {
      if (!debugging.signal?.aborted) throw error;
      process.exitCode = EXIT.interrupted;
    });
  if (!verification) return;
  const { same, turn, repeatable, before, again, isUnedited, knowsMoves } = verification;
  const edited = flags.with !== undefined;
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
    printMatch(library, again, library.keptLogs(again, again.replay.logs), flags);
    print('');
  }
  const verdict = same ? 'played again, it is the same in every move' : 'played again, it differs';
  let caveat = '';
  if (edited && isUnedited) caveat = '. This is the stored code, unchanged';
  else if (!same && repeatable === false)
    caveat = '. So it does with the stored code, so the edit may not be the cause';
  print(
    `Match ${match.id}${edited ? '' : same ? ' verifies' : ' does not verify'}: ${verdict}${caveat}`,
    ...library.describeDifference(before, again, turn),
  );
  if (!same && !knowsMoves) tell(`${REPLAY_REMOVED}, so the first move that differs is not known`);
  if (!same && ((isUnedited && !debugging.untimed) || repeatable === false))
    tell(
      `A bot${conditions.referee ? ' or referee' : ''} that reads the clock, has unseeded randomness, or comes near a limit, can play differently each time`,
    );
}

const replay = withLudus<ReplayFlags>(async (ludus, flags, library) => {
  const { match: id, html, log = false } = flags;
  const playsAgain = flags.verify ?? flags.with !== undefined;
  if (html !== undefined && playsAgain)
    throw new InputError(
      '--html shows the stored match, so it goes with neither --verify nor --with',
    );
  if (flags.botSettings && flags.with === undefined)
    throw new InputError('--bot is for the bot that --with gives');
  if (flags.with === undefined && (flags.under !== undefined || !flags.timeLimit))
    throw new InputError('--under and --no-time-limit are for the bot that --with gives');
  const stored = await library.readMatch(ludus, id, flags.game);
  if (flags.input !== undefined) await printInput(ludus, library, stored, flags.input);
  else if (html !== undefined) {
    const { own, ...page } = await library.readReplayPage(ludus, stored, log);
    writeHtmlFile(html, 'replay', {
      ...page,
      own: own && { ...own, frame: readBundled('referee.html') },
    });
    printEither(flags, { match: id, html }, `Wrote the replay of match ${id} to ${html}`);
  } else await (playsAgain ? verify : show)(ludus, flags, library, stored);
});

export function addReplay(program: Command): void {
  withPlace(withBotSettings(program.command('replay')))
    .description('show a match, or play it again')
    .argument('<match>', 'its id, from "ludus matches"')
    .option('--log', 'show what the bots logged')
    .addOption(sandboxOption())
    .option('--game <path>', 'your own copy of a game that was added to the server')
    .option('--boards', 'draw the position after every turn')
    .option('--html <file>', 'write it as one page; with --log, dropped logs are recovered')
    .option('--verify', 'play it again and compare')
    .option(
      '--with <bot>',
      'play it with edited code in the seat of the bot of that name, and show the first move that differs',
    )
    .option('--no-time-limit', 'do not time the bot of --with')
    .option(
      '--under <command>',
      "run the bot of --with under a command, such as valgrind or 'node --inspect-brk', untimed and outside the sandbox",
    )
    .addOption(
      new Option(
        '--input <bot>',
        "print exactly what this bot's process read; its name or its seat's letter",
      ).conflicts(['log', 'boards', 'html', 'verify', 'with', 'json']),
    )
    .action(replay);
}
