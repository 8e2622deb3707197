import { InputError, ServiceError, type Capability, type Conditions } from '@ludus/contracts';
import { findGame, type BundledGame } from '@ludus/games';
import { LRUCache } from 'lru-cache';
import { hashPackage, unpackBot } from './bots/package.ts';
import { compileProgram } from './bots/program.ts';
import type { Played } from './isolate/host-process.ts';
import type { Program } from './isolate/program.ts';
import { IsolateSlot, type MatchRange } from './isolate/slot.ts';
import { admitIsolates } from './isolate/support.ts';
import type { SandboxSettings } from './sandbox/settings.ts';

const PROGRAM_CACHE_CHARACTERS = 64 * 2 ** 20;

export interface ArenaOptions {
  readonly readPackage: (hash: string) => Promise<Uint8Array>;
  readonly sandbox?: SandboxSettings;
  /** A match is being played again, because the cause of a fault was in doubt. */
  readonly onDoubt?: (reason: string) => void;
}

/** The game that these conditions were written for, or an error if its rules have changed since. */
export function gameFor({ game: name, rulesVersion }: Conditions): BundledGame {
  const game = findGame(name);
  if (game?.rules.rulesVersion === rulesVersion) return game;
  throw new ServiceError(
    `this Ludus does not have version ${rulesVersion} of the rules of ${name}`,
  );
}

/** Plays bots, given by hash, in sandboxes that it owns. Each concurrent call gets a slot of its own. */
export class Arena {
  private readonly slots: IsolateSlot[] = [];
  private readonly idle: IsolateSlot[] = [];
  private readonly closing = new AbortController();
  private readonly programs = new LRUCache<string, Program>({
    maxSize: PROGRAM_CACHE_CHARACTERS,
    sizeCalculation: ({ parts }) =>
      parts.reduce((sum, { code, map }) => sum + code.length + (map?.length ?? 0), 1),
  });

  constructor(private readonly options: ArenaOptions) {}

  /** What it can run. */
  capabilities(): Promise<Capability[]> {
    return Promise.resolve(['isolate']);
  }

  /** Throws if isolates may not run here, and returns a warning if they run at some risk. */
  admitIsolates(exposed: boolean): Promise<string | undefined> {
    return Promise.resolve(admitIsolates(exposed));
  }

  /** Starts a sandbox ahead of need, while the caller does something else. */
  warmUp(): void {
    this.idle.push(this.addSlot());
  }

  async play(
    { hashes, ...range }: Omit<MatchRange, 'programs'> & { hashes: readonly string[] },
    signal?: AbortSignal,
  ): Promise<Played[]> {
    const programs = await Promise.all(
      hashes.map((hash) => this.programOf(range.conditions, hash)),
    );
    return this.withSlot(signal, (slot, stop) => slot.play({ ...range, programs }, stop));
  }

  /** Builds a bot, and returns the build's output. Throws an InputError for one that cannot play at all. */
  async check(conditions: Conditions, hash: string, signal?: AbortSignal): Promise<string> {
    const program = await this.programOf(conditions, hash);
    const problem = await this.withSlot(signal, (slot, stop) =>
      slot.check(conditions, program, stop),
    );
    if (problem) throw new InputError(problem);
    return '';
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.slots.map((slot) => slot.close()));
  }

  private async programOf(conditions: Conditions, hash: string): Promise<Program> {
    const game = gameFor(conditions);
    const cached = this.programs.get(hash);
    if (cached) return cached;
    const bytes = await this.options.readPackage(hash);
    if (hashPackage(bytes) !== hash)
      throw new ServiceError(`the bot with hash ${hash} arrived damaged`);
    const program = await compileProgram(game, unpackBot(bytes));
    this.programs.set(hash, program);
    return program;
  }

  private addSlot(): IsolateSlot {
    const slot = new IsolateSlot((reason) => this.options.onDoubt?.(reason));
    this.slots.push(slot);
    return slot;
  }

  private async withSlot<Value>(
    signal: AbortSignal | undefined,
    work: (slot: IsolateSlot, stop: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    this.closing.signal.throwIfAborted();
    const slot = this.idle.pop() ?? this.addSlot();
    try {
      return await work(
        slot,
        signal ? AbortSignal.any([signal, this.closing.signal]) : this.closing.signal,
      );
    } finally {
      this.idle.push(slot);
    }
  }
}
