// The flags and commands that make a ladder a contest.

import { Entries } from '@ludus/contracts';
import type { ContestFields } from '@ludus/ludus';
import { InvalidArgumentError, type Command } from 'commander';
import { numberIn, wholeNumber, withCsv, withLudus, withPlace, withPlay } from '../../flags.ts';
import { playAndReport } from '../../play-and-report.ts';
import { printEither } from '../../terminal.ts';
import { parseTime } from '../../times.ts';
import { showLadder } from './views.ts';

interface Named {
  readonly ladder: string;
}

/** The organiser, the server and the members may each be in another zone, so none is assumed. */
function deadline(text: string): string {
  if (text.trim().toLowerCase() === 'now') return 'now';
  const time = parseTime(text);
  if (time?.hasZone) return time.iso;
  throw new InvalidArgumentError(
    `It must be a day and a time with ${time ? 'its time zone' : 'its offset from UTC'}, such as 2030-05-31T18:00+02:00 or 2030-05-31T16:00Z, or "now".`,
  );
}

export function withTerms(command: Command): Command {
  return command
    .option(
      '--deadline <time>',
      'after which the entries stand: ISO 8601 with a zone, or "now"',
      deadline,
    )
    .option('--entries <n>', 'the bots that each member may enter', numberIn(Entries))
    .option('--rules <file>', 'a page in Markdown')
    .option('--practice', "let members play each other's bots (the default)")
    .option('--no-practice', 'or not, until the final has ended');
}

const edit = withLudus<Named & ContestFields>(async (ludus, input, library) => {
  showLadder(ludus, await library.editLadder(ludus, input.ladder, input), input);
});

const rules = withLudus<Named>(async (ludus, input) => {
  const page = await (await ludus.api()).ladders.rules(input.ladder);
  printEither(input, page, ...page.rules.trimEnd().split(/\r\n?|\n/));
});

const final = playAndReport<Named>((library) => library.playFinal);

/** `about` adds a command whose first argument is a ladder's name. */
export function addContest(about: (name: string, description: string) => Command): void {
  withPlace(withTerms(about('edit', "change a contest's deadline, entries, practice or rules")))
    .option('--no-deadline', 'take the deadline away')
    .option('--no-entries', 'take the limit away')
    .option('--no-rules', 'take the page away')
    .action(edit);
  withPlace(about('rules', "print a contest's rules")).action(rules);
  const summary = 'play a tournament of the entries as they stood at the deadline';
  withCsv(withPlay(about('final', summary)), 'print its standings as CSV')
    .option('--matches <n>', 'in all (default: 200 for each pairing)', wholeNumber(1))
    .option('--cases <folder>', "in a game for one: input files, in place of the ladder's")
    .action(final);
}
