import { stringify } from 'csv-stringify/sync';

/** Text that a spreadsheet would take for a formula gets an apostrophe in front. */
export function makeCsv(rows: (string | number | undefined)[][]): string {
  return stringify(rows, { escape_formulas: true, quoted_match: /[;\t\r]/ });
}
