import { excerpt, type SourceLine } from '@ludus/match';
import { SourceMap, type SourceMapPayload } from 'node:module';

/** What stack traces call the joined script. */
export const PROGRAM_FILE = 'ludus-bot.js';
const PROGRAM_FRAME = new RegExp(`${PROGRAM_FILE.replaceAll('.', '\\.')}:(\\d+):(\\d+)`);

export interface ProgramPart {
  readonly path: string;
  readonly code: string;
  /** A source map with its sources, where the code is not what the user wrote. */
  readonly map?: string;
}

export interface Program {
  readonly protocol: string;
  readonly parts: readonly ProgramPart[];
}

const linesOf = (text: string) => text.split(/\r\n|[\n\r\u2028\u2029]/);

/** The semicolon keeps a file that opens with a bracket from continuing the one before. */
export function joinParts({ parts }: Program): string {
  return parts.map(({ code }) => code.replace(/\r$/, '\r\n')).join('\n;');
}

function sourceLine(file: string, text: string, index: number): SourceLine {
  return { file, line: index + 1, text: excerpt(linesOf(text)[index]?.trim() ?? '', 160) };
}

/** The user's own line behind a place in the joined script. Lines and columns count from 1. */
export function locate({ parts }: Program, line: number, column: number): SourceLine | undefined {
  let index = line - 1;
  for (const { path, code, map } of parts) {
    const { length } = linesOf(code);
    if (index < length) {
      if (map === undefined) return sourceLine(path, code, index);
      const payload = JSON.parse(map) as SourceMapPayload;
      const entry = new SourceMap(payload).findEntry(index, column - 1);
      if (!('originalSource' in entry)) return undefined;
      const text = payload.sourcesContent[payload.sources.indexOf(entry.originalSource)] ?? '';
      return sourceLine(entry.originalSource, text, entry.originalLine);
    }
    index -= length;
  }
  return undefined;
}

/** The innermost frame of a stack trace that is in the bot's own code. */
export function locateInStack(program: Program, stack: string): SourceLine | undefined {
  const [, line, column] = PROGRAM_FRAME.exec(stack) ?? [];
  return line === undefined ? undefined : locate(program, Number(line), Number(column));
}
