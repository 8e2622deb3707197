import {
  FAULT_FILTERS,
  InputError,
  RESULT_FILTERS,
  allPages,
  type AttributeKeys,
  type Evaluation,
  type Match,
  type MatchQuery,
} from '@ludus/contracts';
import { describeAttributes, matchesCsv } from '@ludus/format';
import type { Ludus } from '@ludus/ludus';
import { asLine, describeResult } from '@ludus/ludus/text';
import { Option, type Command } from 'commander';
import {
  LATEST,
  whereOption,
  wholeNumber,
  withCsv,
  withLudus,
  withPlace,
  type Library,
} from '../../flags.ts';
import { tell, write } from '../../terminal.ts';
import { describeLine } from '../../views/standings.ts';

type Filter = Partial<MatchQuery> & {
  readonly evaluation?: string;
  readonly attributes?: boolean;
  readonly pgn?: boolean;
};

/** Output is written a page at a time, since there may be millions of matches. */
interface Format {
  readonly opening: string;
  page(matches: readonly Match[], isFirst: boolean): string | Promise<string>;
  readonly closing: string;
}

const JSON_FORMAT: Format = {
  opening: '{ "matches": [',
  page: (matches, isFirst) =>
    (isFirst ? '' : ',') + matches.map((match) => `\n  ${JSON.stringify(match)}`).join(),
  closing: '\n] }\n',
};

function textFormat({ id, planned }: Evaluation, withAttributes = false): Format {
  const idWidth = `${id}---0`.length + String(planned).length + 1;
  const line = (match: string, turns: string, result: string) =>
    `${match.padEnd(idWidth)}  ${turns.padStart(5)}  ${result}\n`;
  const faultsIn = ({ seats }: Match) =>
    seats
      .map(({ bot, fault, gaveUp }) =>
        fault ? ` (${asLine(bot)}: ${fault.kind})` : gaveUp ? ` (${asLine(bot)} gave up)` : '',
      )
      .join('');
  return {
    opening: line('Match', 'Turns', 'Result'),
    page: (matches) =>
      matches
        .map((match) =>
          line(
            match.id,
            String(match.turns),
            describeResult(match.seats) +
              faultsIn(match) +
              describeLine(match) +
              (withAttributes ? asLine(`  ${describeAttributes(match).join(' ')}`).trimEnd() : ''),
          ),
        )
        .join(''),
    closing: '',
  };
}

function csvFormat({ games }: Ludus, { spec }: Evaluation, keys?: AttributeKeys): Format {
  // A user's game has no winnings, so it need not be fetched.
  const { header, rows } = matchesCsv(spec, games.findFacts(spec.conditions)?.rules, keys);
  return { opening: header, page: rows, closing: '' };
}

function pgnFormat({ warn }: Ludus, writer: ReturnType<Library['pgnWriter']>): Format {
  let hasWarned = false;
  async function page(matches: readonly Match[]): Promise<string> {
    let text = '';
    for (const match of matches) {
      const { pgn, hasMoves } = await writer(match);
      if (!hasMoves && !hasWarned)
        warn('some replays were removed to save space, so those games have only their results');
      hasWarned ||= !hasMoves;
      text += pgn;
    }
    return text;
  }
  return { opening: '', page, closing: '' };
}

const list = withLudus<Filter>(async (ludus, flags, library) => {
  const {
    bot,
    opponent,
    result,
    fault,
    lostBy,
    faults,
    where,
    attributes,
    limit = Infinity,
  } = flags;
  const filter = { bot, opponent, result, fault, lostBy, faults, where };
  if (result && bot === undefined) throw new InputError('--result needs --bot, to say whose it is');
  if (flags.pgn && (flags.json ?? flags.csv))
    throw new InputError('give only one of --pgn, --csv and --json');
  const api = await ludus.api();
  const evaluation = await api.getEvaluation(await library.givenOrLatest(ludus, flags.evaluation));
  let format = flags.json ? JSON_FORMAT : textFormat(evaluation, attributes);
  if (flags.csv)
    format = csvFormat(
      ludus,
      evaluation,
      attributes ? await api.listAttributes(evaluation.id) : undefined,
    );
  if (flags.pgn) format = pgnFormat(ludus, library.pgnWriter(api, evaluation));
  let shown = 0;
  for await (const page of allPages((query) =>
    api.listMatches(evaluation.id, { ...query, ...filter }),
  )) {
    const text = await format.page(page.slice(0, limit - shown), shown === 0);
    await write((shown === 0 ? format.opening : '') + text);
    shown += page.length;
    if (shown >= limit) break;
  }
  if (shown > 0) await write(format.closing);
  else if (flags.json ?? flags.csv) await write(format.opening + format.closing);
  else
    tell(
      `Evaluation ${evaluation.id} has no ${Object.values(filter).some(Boolean) ? 'such ' : ''}matches`,
    );
});

export function addMatches(program: Command): void {
  withPlace(withCsv(program.command('matches'), 'print CSV'))
    .description("list an evaluation's matches")
    .argument('[evaluation]', LATEST)
    .option('--bot <bot>', 'only those that this bot played in')
    .option('--opponent <bot>', 'and this one')
    .addOption(new Option('--result <result>', 'of --bot').choices(RESULT_FILTERS))
    .addOption(new Option('--fault <kind>', 'of --bot, or else of any').choices(FAULT_FILTERS))
    .option('--lost-by <bot>', 'only those that this bot lost')
    .option('--faults', 'only those with a fault')
    .addOption(whereOption())
    .option('--attributes', 'with their attributes, which --json has in any case')
    .option('--pgn', "print games of chess in PGN, with each move's score, depth and time")
    .option('--limit <n>', 'at most this many', wholeNumber(1))
    .action(list);
}
