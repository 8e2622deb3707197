import type { Parameter } from '@ludus/contracts';
import { excerpt, type FunctionTransport, type SourceLine } from '@ludus/match';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { Script } from 'node:vm';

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
  readonly dialect?: string;
  readonly parts: readonly ProgramPart[];
  /** Where the parts are a function's body, its header, on one line. */
  readonly header?: string;
  readonly parameters?: readonly Parameter[];
  readonly options?: Readonly<Record<string, string>>;
}

const linesOf = (text: string) => text.split(/\r\n|[\n\r\u2028\u2029]/);

/** The semicolon keeps a file that opens with a bracket from continuing the one before. */
export function joinParts({ parts, header }: Program): string {
  const joined = parts.map(({ code }) => code.replace(/\r$/, '\r\n')).join('\n;');
  // Lines of their own leave the columns alone, and let a body end in a comment.
  return header === undefined ? joined : `${header} {\n${joined}\n}`;
}

export function parsesAsScript(code: string): boolean {
  try {
    new Script(code);
    return true;
  } catch {
    return false;
  }
}

/**
 * Where the transport takes a bare body, gives the program its header. A script that defines the
 * function itself is left alone: a body would have a `return` outside any function.
 */
export function withHeader(program: Program, transport: FunctionTransport): Program {
  const { entryPoints, bodyParameters } = transport;
  if (!bodyParameters) return program;
  const [name] = entryPoints;
  const code = joinParts(program);
  const definition = new RegExp(String.raw`function\s+${name}\b|\b${name}\s*=[^=]`);
  if (code.trim() === '' || (definition.test(code) && parsesAsScript(code))) return program;
  return { ...program, header: `function ${name}(${bodyParameters.join()})` };
}

function sourceLine(file: string, text: string, index: number): SourceLine {
  return { file, line: index + 1, text: excerpt(linesOf(text)[index]?.trim() ?? '', 160) };
}

/** The user's own line behind a place in the joined script. Lines and columns count from 1. */
export function locate(
  { parts, header }: Program,
  line: number,
  column: number,
): SourceLine | undefined {
  let index = line - (header === undefined ? 1 : 2);
  if (index < 0) return undefined;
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
