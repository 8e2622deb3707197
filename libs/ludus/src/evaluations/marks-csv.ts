// A judging's marks for a spreadsheet, from the command and from the server alike. It loads little.

import type { JudgeSpec, Series } from '@ludus/contracts';
import { makeCsv } from '@ludus/format';
import { FAULT_KINDS, excerpt } from '@ludus/match';
import { against, opponentsOf, reasonOf } from '../text.ts';
import type { JudgingReport } from './documents.ts';

const FIGURES_FOR_ONE = [
  ['wins', 'reached'],
  ['mean', 'mean'],
  ['failures', 'failures'],
] as const;

type CsvColumn = Pick<Series, 'opponent' | 'set'> & {
  figure: (typeof FIGURES_FOR_ONE)[number][0];
  title: string;
};

function csvColumnsOf(spec: JudgeSpec): CsvColumn[] {
  const sets = spec.sets.map(({ label }) => label);
  if (spec.seats > 1) {
    return opponentsOf(spec).flatMap((opponent) =>
      sets.map((set) => ({
        opponent,
        set,
        figure: 'wins',
        title: `wins against ${against({ opponent, set })}`,
      })),
    );
  }
  return sets.flatMap((set) =>
    FIGURES_FOR_ONE.map(([figure, title]) => ({
      opponent: '',
      set,
      figure,
      title: set ? `${title} with ${set}` : title,
    })),
  );
}

/** A row for each bot. Wins are plain numbers, since a spreadsheet would take 3/5 for a date. */
export function marksCsv({ spec, verdicts }: JudgingReport): string {
  const columns = csvColumnsOf(spec);
  const hasOwners = verdicts.some(({ owner }) => owner !== undefined);
  const rows = verdicts.map((verdict) => [
    verdict.bot,
    verdict.verdict,
    ...columns.map(
      ({ opponent, set, figure }) =>
        verdict.series.find((series) => series.opponent === opponent && series.set === set)?.[
          figure
        ] ?? undefined,
    ),
    ...FAULT_KINDS.map((kind) => verdict.faults[kind]),
    excerpt(reasonOf(spec, verdict)),
    ...(hasOwners ? [verdict.owner] : []),
  ]);
  const titles = columns.map(({ title }) => title);
  return makeCsv([
    ['bot', 'verdict', ...titles, ...FAULT_KINDS, 'reason', ...(hasOwners ? ['owner'] : [])],
    ...rows,
  ]);
}
