import { count, escapeControls } from '@ludus/format';
import Table from 'cli-table3';
import { once } from 'node:events';

/** Names, faults and logs are written by strangers, and must not steer the terminal. */
export const asText = (text: string) => escapeControls(text, '\n\t');
export const asLine = (text: string) => escapeControls(text);

/** Waits for a slow reader, so that long output is not held in memory. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(asText(text))) await once(process.stdout, 'drain');
}

export function print(...lines: string[]): void {
  process.stdout.write(`${asText(lines.join('\n'))}\n`);
}

/** What `asText` escapes is valid inside a JSON string, and means the same there. */
export function printJson(document: unknown): void {
  print(JSON.stringify(document, null, 2));
}

/** Progress, warnings and errors. */
export function tell(message: string): void {
  process.stderr.write(`${asText(message)}\n`);
}

export function warn(message: string): void {
  tell(`warning: ${message}`);
}

export const toMinute = (isoTime: string) => isoTime.slice(0, 16).replace('T', ' ');

/** A word that can be pasted into a shell. */
export const shellWord = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

const BORDERS = [
  'top',
  'top-mid',
  'top-left',
  'top-right',
  'bottom',
  'bottom-mid',
  'bottom-left',
  'bottom-right',
  'left',
  'left-mid',
  'mid',
  'mid-mid',
  'right',
  'right-mid',
];

/** `aligns` has an `l` or `r` for each column; any further columns take the last one. */
export function table(aligns: string, rows: readonly (readonly (string | number)[])[]): string {
  const drawn = new Table({
    chars: { ...Object.fromEntries(BORDERS.map((part) => [part, ''])), middle: '  ' },
    style: { 'padding-left': 0, 'padding-right': 0, head: [], border: [] },
    colAligns:
      rows[0]?.map((_, column) => ((aligns[column] ?? aligns.at(-1)) === 'r' ? 'right' : 'left')) ??
      [],
  });
  for (const row of rows)
    drawn.push(row.map((cell) => (typeof cell === 'number' ? count(cell) : asLine(cell))));
  return drawn.toString().replace(/ +$/gm, '');
}
