// A bot that is a process runs in a cell, which stays warm from match to match.
//
//   worker or CLI  --- orders --->  supervisor (process 1 of the cell)  --- stdin --->  bot
//                  <-- answers ---                                      <-- stdout ---
//
// A sandbox only makes cells. All that happens inside one is the supervisor's work, alike in each.

import type { BotFile, LanguageName, SandboxName } from '@ludus/contracts';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';

/** Holds the bot's files, read-only. */
export const BOT_FOLDER = '/bot';
/** A tmpfs from which programs may be run, and the only place to write but /dev/shm. */
export const SCRATCH_FOLDER = '/tmp';
/** Every process has these, so that it plays alike on every machine. */
export const LOCALE = { LANG: 'C.UTF-8', TZ: 'UTC' };
/** The size of /dev/shm. */
export const SHARED_MEMORY_MB = 8;
export const SANDBOX_USER = 65534;

export interface CellSpec {
  readonly language: LanguageName;
  readonly files: readonly BotFile[];
  /** These three include the supervisor's share. */
  readonly memoryMb: number;
  readonly threads: number;
  readonly scratchMb: number;
  /** The bot is a server, and may look up `localhost` to listen there. */
  readonly serves?: boolean | undefined;
  /** The supervisor's command line. */
  readonly command: readonly [string, ...string[]];
}

export interface Cell {
  /** The supervisor's stdin and stdout. It exits when its stdin ends. */
  readonly input: Writable;
  readonly output: Readable;
  /** Where the two folders are, in a cell that has no file system of its own. */
  readonly folders?: { readonly bot: string; readonly scratch: string };
  /** What no cgroup limits, so that the supervisor must. */
  readonly unlimited?: readonly ('memory' | 'threads')[];
  /** Ends every process and frees all. Never rejects, and may be called again. */
  close(): Promise<CellEnding>;
}

export interface CellEnding {
  /** At its own limit, and not because the machine had too little. */
  readonly outOfMemory: boolean;
  /** The start of what the sandbox or the supervisor wrote to stderr. */
  readonly complaint: string;
}

export interface Lack {
  /** With how to get it. */
  readonly problem: string;
  /** It is there and fails, so the machine was meant to have the language. */
  readonly broken: boolean;
}

export interface Sandbox {
  readonly name: SandboxName;
  /** Its version and the limits in force, for `ludus doctor`. */
  readonly description: string;
  /** A limit that a bot could evade here, and what to do about it. */
  readonly gap: string | undefined;
  /** What this machine lacks for the language, if anything. Quick: it fetches nothing. */
  lacks(language: LanguageName): Promise<Lack | undefined>;
  /** Fetches the language's toolchain if need be. The result changes when the toolchain does. */
  prepare(language: LanguageName, signal: AbortSignal): Promise<string>;
  /** Only after `prepare`. Throws a ServiceError. */
  open(spec: CellSpec): Promise<Cell>;
}

/** A sandbox that works here, or why it does not and what to install. */
export type Found = Sandbox | { readonly problem: string };

/** A cell that is a child of this process. `cleanUp` runs once it has gone, and says whether memory ran out. */
export function cellOf(
  child: ChildProcessWithoutNullStreams,
  end: () => void,
  cleanUp: () => Promise<boolean>,
): Cell {
  let complaint = '';
  child.on('error', (error) => (complaint = error.message));
  child.stderr.on('data', (chunk) => (complaint = (complaint + String(chunk)).slice(0, 2000)));
  const ending = new Promise((resolve) => child.on('close', resolve)).then(async () => ({
    outOfMemory: await cleanUp(),
    complaint,
  }));
  return {
    input: child.stdin,
    output: child.stdout,
    close() {
      child.stdin.destroy();
      child.stdout.resume();
      end();
      return ending;
    },
  };
}
