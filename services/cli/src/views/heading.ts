import type { EvaluationSpec } from '@ludus/contracts';
import { givenDialect } from '@ludus/match';

/** Opens an evaluation's report. The dialect is there since Ludus may have chosen it. */
export function headingOf({ conditions, seats }: EvaluationSpec): string {
  const dialect = conditions.gameHash === undefined ? givenDialect(conditions.options) : null;
  return [
    conditions.game,
    ...(dialect === null ? [] : [`dialect ${dialect}`]),
    ...(seats > 2 ? [`${seats} seats`] : []),
  ].join(', ');
}
