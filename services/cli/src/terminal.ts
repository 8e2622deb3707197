import { InputError } from '@ludus/contracts';
import { CAUSES } from '@ludus/ludus/option-file';
import { asText, table } from '@ludus/ludus/text';
import { excerpt } from '@ludus/match';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';

export const EXIT = {
  done: 0,
  /** The answer is no, as for a replay that does not verify. */
  no: 1,
  badInput: 2,
  /** No answer yet when time ran out. */
  undecided: 3,
  failed: 4,
  /** What a shell reports for Ctrl-C, so that a script does not take half a run for a whole one. */
  interrupted: 130,
} as const;

let bar: { stop(): void } | undefined;

/** Any other output ends this progress bar first, so that the two do not share a line. */
export function endOnOutput(shown: { stop(): void }): void {
  bar = shown;
}

function send(stream: NodeJS.WriteStream, text: string): boolean {
  bar?.stop();
  return stream.write(asText(text));
}

/** Waits for a slow reader, so that long output is not held in memory. */
export async function write(text: string): Promise<void> {
  if (!send(process.stdout, text)) await once(process.stdout, 'drain');
}

export function print(...lines: string[]): void {
  send(process.stdout, `${lines.join('\n')}\n`);
}

/** What `asText` escapes is valid inside a JSON string, and means the same there. */
export function printJson(document: unknown): void {
  print(JSON.stringify(document, null, 2));
}

export interface Output {
  readonly json?: boolean;
  readonly csv?: boolean;
}

/** The document with --json, and else the lines. */
export function printEither({ json }: Output, document: unknown, ...lines: string[]): void {
  if (json) printJson(document);
  else print(...lines);
}

/** `rows` begin with their head. With no more than that, it says `ifEmpty`. */
export function printList(
  { json }: Output,
  document: unknown,
  ifEmpty: string,
  ...[aligns, rows]: Parameters<typeof table>
): void {
  if (json) printJson(document);
  else if (rows.length === 1) tell(ifEmpty);
  else print(table(aligns, rows));
}

/** Progress, warnings and errors. */
export function tell(message: string): void {
  send(process.stderr, `${message}\n`);
}

export function warn(message: string): void {
  tell(`warning: ${message}`);
}

const SHOWN_LOG_LINES = 12;

export function lastLogLines(log: string): string[] {
  const lines = log.split('\n').filter((line) => line.trim() !== '');
  return lines.slice(-SHOWN_LOG_LINES).map((line) => `  | ${excerpt(line)}`);
}

/** Adding 0 keeps what rounds to nothing from printing as -0. */
export const fixed = (value: number, places: number) =>
  (Math.round(value * 10 ** places) / 10 ** places + 0).toFixed(places);

export function signed(value: number, places = 0): string {
  const text = fixed(value, places);
  return Number(text) > 0 ? `+${text}` : text;
}

export const interval = (low: number | null, high: number | null, places = 0) =>
  low === null || high === null ? '-' : `${signed(low, places)} to ${signed(high, places)}`;

export const urlOf = (host: string, port: number) =>
  `http://${host.includes(':') ? `[${host}]` : host}:${port}`;

export const toMinute = (isoTime: string) => isoTime.slice(0, 16).replace('T', ' ');

/** Reads a file, or standard input for `-`, and names it in whatever goes wrong. */
export async function readInput<Value>(
  file: string,
  read: (input: AsyncIterable<Buffer>) => Promise<Value>,
): Promise<Value> {
  const input = file === '-' ? process.stdin : createReadStream(file);
  try {
    return await read(input);
  } catch (error) {
    const { code = '', syscall, message } = error as NodeJS.ErrnoException;
    if (!(error instanceof InputError) && !syscall) throw error;
    throw new InputError(`${file === '-' ? 'standard input' : file}: ${CAUSES[code] ?? message}`);
  } finally {
    input.destroy();
  }
}

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** A terminal signals the whole process group, and npm passes the same signal on a moment later. */
const ECHO_MS = 200;

/** The first Ctrl-C or SIGTERM asks for a clean stop; the second ends the process at once. */
export function onInterrupt(stop: () => void): void {
  let firstAt: number | undefined;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (firstAt === undefined) {
        firstAt = performance.now();
        stop();
      } else if (performance.now() - firstAt > ECHO_MS) {
        // Isolate hosts notice that their parent has gone, and end themselves.
        process.exit(EXIT.interrupted);
      }
    });
  }
}
