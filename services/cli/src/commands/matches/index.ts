import {
  InputError,
  allPages,
  type Evaluation,
  type Match,
  type MatchQuery,
} from '@ludus/contracts';
import { makeCsvHeader, makeCsvRows } from '@ludus/format';
import { findGame } from '@ludus/games';
import type { PlaceFlags } from '../../flags.ts';
import { readSettings } from '../../../../../libs/ludus/src/settings.ts';
import { asLine, tell, write } from '../../terminal.ts';
import { describeLine, describeResult } from '../../../../../libs/ludus/src/matches/transcript.ts';
import { withWorkspace } from '../../../../../libs/ludus/src/workspace.ts';
import { givenOrLatest } from '../evaluations/index.ts';

interface MatchesFlags
  extends
    PlaceFlags,
    Pick<MatchQuery, 'bot' | 'opponent' | 'result' | 'fault' | 'lostBy' | 'faults'> {
  readonly limit?: number;
  readonly csv?: boolean;
}

/** Output is written a page at a time, since there may be millions of matches. */
interface Format {
  readonly opening: string;
  page(matches: readonly Match[], isFirst: boolean): string;
  readonly closing: string;
}

const JSON_FORMAT: Format = {
  opening: '{ "matches": [',
  page: (matches, isFirst) =>
    (isFirst ? '' : ',') + matches.map((match) => `\n  ${JSON.stringify(match)}`).join(),
  closing: '\n] }\n',
};

function textFormat({ id, planned }: Evaluation): Format {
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
            describeResult(match.seats) + faultsIn(match) + describeLine(match),
          ),
        )
        .join(''),
    closing: '',
  };
}

function csvFormat({ game, spec }: Evaluation): Format {
  const withRounds = findGame(game)?.rules.winnings !== undefined;
  return {
    opening: makeCsvHeader(spec.seats, withRounds, spec.kind === 'list'),
    page: (matches) => makeCsvRows(matches, withRounds, spec.seats),
    closing: '',
  };
}

function formatFor(evaluation: Evaluation, { json, csv }: MatchesFlags): Format {
  if (csv) return csvFormat(evaluation);
  return json ? JSON_FORMAT : textFormat(evaluation);
}

export async function matches(id: string | undefined, flags: MatchesFlags): Promise<void> {
  const { bot, opponent, result, fault, lostBy, faults, limit = Infinity } = flags;
  const filter = { bot, opponent, result, fault, lostBy, faults };
  if (result && bot === undefined) throw new InputError('--result needs --bot, to say whose it is');
  if (flags.csv && flags.json) throw new InputError('give --csv or --json, not both');
  await withWorkspace(readSettings(flags), 'read', async ({ api }) => {
    const evaluation = await api.getEvaluation(await givenOrLatest(api, id));
    const format = formatFor(evaluation, flags);
    let shown = 0;
    for await (const page of allPages((query) =>
      api.listMatches(evaluation.id, { ...query, ...filter }),
    )) {
      await write(
        (shown === 0 ? format.opening : '') +
          format.page(page.slice(0, limit - shown), shown === 0),
      );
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
}
