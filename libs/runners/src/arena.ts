import {
  ServiceError,
  coresOf,
  type ByteRange,
  type Capability,
  type Conditions,
  type Entrant,
} from '@ludus/contracts';
import { GameCatalog, type Conformance } from '@ludus/games';
import { OpeningError, type MatchStart, type Referee } from '@ludus/match';
import { BookShelf, UnfitOpening, packBuiltin } from '@ludus/programs';
import { setMaxListeners } from 'node:events';
import type { MatchRange } from './batch.ts';
import { playFromBook } from './books.ts';
import { slotsThatFit } from './capacity.ts';
import { CaseSets } from './case-sets.ts';
import type { Debugging } from './debugging/debugging.ts';
import { settle, type OnDoubt } from './doubt.ts';
import { Entrants, type Entered } from './entrants.ts';
import { requireRoomForIsolates } from './isolate/control.ts';
import { SlotPool } from './isolate/slot.ts';
import { admitIsolates, isolatedVmVersion, knownEscape } from './isolate/support.ts';
import { MachineError } from './machine-limits.ts';
import { protocolOf, type Played } from './match-record.ts';
import { OwnGames } from './own-games.ts';
import { PreparedBots, isIsolate, isUnconfined, type OnBuild } from './prepared-bots.ts';
import type { FindErased } from './process/build-cache.ts';
import { watchesWallClock } from './process/wall-clock.ts';
import { Referees, type BuiltReferee } from './referees/referees.ts';
import { Sandboxes } from './sandbox/sandboxes.ts';
import { readSandboxSettings, type SandboxSettings } from './sandbox/settings.ts';
import type { Player } from './table/player.ts';
import { Pool } from './table/pool.ts';
import { playAtTable, type Table, type TableReferee } from './table/table.ts';

export type ReadPackage = (hash: string, range?: ByteRange) => Promise<Uint8Array>;

/** Resolves once the caller runs so little else that bots which watch the wall clock have their cores to themselves. */
export type TakeCores = () => Promise<void>;

export interface ArenaOptions {
  readonly readPackage: ReadPackage;
  /** By default, a catalog of its own. It adds the facts of each user's game that it reads, and never the code. */
  readonly games?: GameCatalog;
  /** By default, what the environment says. */
  readonly sandbox?: SandboxSettings;
  /** A match is being played again, because the cause of a fault was in doubt. */
  readonly onDoubt?: OnDoubt;
  /** A process has been built, or has failed to build. */
  readonly onBuild?: OnBuild;
  readonly onPlayed?: (conditions: Conditions, played: readonly Played[], ms: number) => void;
  /** Something slow has begun, such as fetching an image. */
  readonly onNotice?: (message: string) => void;
}

/** These bots, as `Arena.play` takes them. */
export function lineupOf(bots: readonly Pick<Entrant, 'hash' | 'parameters' | 'pace'>[]) {
  return {
    hashes: bots.map((bot) => bot.hash),
    parameters: bots.map((bot) => bot.parameters ?? {}),
    paces: bots.map((bot) => bot.pace ?? {}),
  };
}

function requireCores({ conditions, paces = [] }: MatchRange): void {
  const wanted = coresOf(
    conditions,
    paces.map((pace) => ({ pace })),
  );
  const cores = wanted > 1 ? slotsThatFit('1') : 1;
  if (wanted > cores)
    throw new MachineError(
      `a bot is to think on ${wanted} cores by the clock, and this machine has ${cores}`,
    );
}

/** Plays bots, given by hash, in sandboxes that it owns. Concurrent calls share none of them. */
export class Arena {
  private readonly settings: SandboxSettings;
  readonly sandboxes: Sandboxes;
  private readonly games: GameCatalog;
  private readonly ownGames: OwnGames;
  private readonly bots: PreparedBots;
  private readonly entrants: Entrants;
  private readonly referees: Referees;
  private readonly builtins = new Map<string, Uint8Array>();
  private readonly caseSets = new CaseSets((hash) => this.options.readPackage(hash));
  private readonly shelf = new BookShelf((hash, range) => this.options.readPackage(hash, range));
  private readonly players = new Pool<Player>();
  private readonly slots: SlotPool;
  private readonly calls = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();

  constructor(private readonly options: ArenaOptions) {
    this.settings = options.sandbox ?? readSandboxSettings(process.env);
    this.games = options.games ?? new GameCatalog();
    this.ownGames = new OwnGames(this.games, options.readPackage);
    this.sandboxes = new Sandboxes(this.settings, options.onNotice);
    this.slots = new SlotPool(this.settings.choice, this.onDoubt);
    this.bots = new PreparedBots(
      async (hash) => this.builtins.get(hash) ?? options.readPackage(hash),
      this.sandboxes,
      this.settings,
      options.onBuild,
    );
    const { settings, games, ownGames, bots, slots, players, onDoubt } = this;
    const { readPackage } = options;
    this.entrants = new Entrants({ settings, ownGames, bots, slots, readPackage, onDoubt });
    this.referees = new Referees({
      games,
      ownGames,
      bots,
      slots,
      players,
      entrants: this.entrants,
    });
  }

  /** What it can run. */
  async capabilities(): Promise<Capability[]> {
    const isolates: Capability[] = isolatedVmVersion() === undefined ? [] : ['isolate'];
    const urls: Capability[] = this.settings.urls.hosts.isEmpty ? [] : ['url'];
    return [...isolates, ...urls, ...(await this.sandboxes.capabilities())];
  }

  /** Why isolate hosts run outside bubblewrap, if they do. */
  async whyUnconfined(): Promise<string | undefined> {
    return (await this.slots.launcher()).unconfined;
  }

  /** Throws if isolates may not run here, and returns a warning if they run at some risk. */
  async admitIsolates(forStrangers: boolean): Promise<string | undefined> {
    // So that a server or a judging does not begin. Each bot's own limit is checked when it plays.
    if (this.settings.strict) requireRoomForIsolates(0, 1);
    const version = isolatedVmVersion();
    const matters = version !== undefined && knownEscape(version) !== undefined;
    const unconfined = matters ? await this.whyUnconfined() : undefined;
    return admitIsolates(forStrangers && this.settings.choice !== 'none', version, unconfined);
  }

  /** Starts an isolate host ahead of need, while the caller does something else. */
  warmUp(): void {
    this.call(undefined, (stop) => this.slots.addIdle(stop)).catch(() => undefined);
  }

  /**
   * `onMove` is called once the bots are built, and then every so often while they answer. Matches that count must
   * have `takeCores`, and a sample in which a bot was starved of its cores is then no result.
   */
  play(
    {
      hashes,
      debugging,
      ...range
    }: MatchRange & { hashes: readonly string[]; debugging?: Debugging },
    signal?: AbortSignal,
    onMove?: () => void,
    takeCores?: TakeCores,
  ): Promise<Played[]> {
    const { conditions } = range;
    const { cases, book } = conditions;
    return this.call(signal, async (stop) => {
      const entrants = await Promise.all(
        hashes.map((hash, entrant): Promise<Entered> =>
          entrant === debugging?.entrant
            ? this.entrants.prepareDebugged(conditions, hash, debugging, stop)
            : this.entrants.prepare(conditions, hash, stop),
        ),
      );
      const referee = await this.referees.build(conditions, stop);
      const game = this.games.requireFacts(conditions);
      const watchers = entrants.map(
        ({ bot }, entrant) =>
          takeCores !== undefined &&
          bot !== undefined &&
          'sandbox' in bot &&
          watchesWallClock(
            bot,
            protocolOf(game, bot.bot.manifest.protocol),
            conditions,
            range.paces?.[entrant],
          ),
      );
      if (watchers.includes(true)) {
        requireCores(range);
        await takeCores?.();
      }
      onMove?.();
      const startedAt = performance.now();
      const play = (some: MatchRange) =>
        this.playPrepared(entrants, referee, { ...some, watchers }, stop, onMove);
      const playing = cases
        ? this.caseSets.play(cases, range, play)
        : book
          ? playFromBook({ shelf: this.shelf, book, game, seats: hashes.length }, range, play)
          : play(range);
      const played = await playing.catch((error: unknown) => {
        throw error instanceof OpeningError ? new UnfitOpening(error.message) : error;
      });
      this.options.onPlayed?.(conditions, played, performance.now() - startedAt);
      const unconfined = [...entrants, ...(referee ? [referee] : [])].some(
        ({ bot }) => bot && isUnconfined(bot),
      );
      return unconfined ? played.map((match) => ({ ...match, unconfined })) : played;
    });
  }

  /** Builds and starts a bot, and returns the build's output. Throws an InputError for one that cannot play at all. */
  check(conditions: Conditions, hash: string, signal?: AbortSignal): Promise<string> {
    return this.call(signal, (stop) => this.entrants.check(conditions, hash, stop));
  }

  /** Builds the game's referee, if that is a program. Throws a GameError if it does not build. */
  checkReferee(conditions: Conditions, signal?: AbortSignal): Promise<void> {
    return this.call(signal, (stop) => this.referees.check(conditions, stop));
  }

  /** The hash of the game's `builtin:random`, which can then play here whether or not it is stored. */
  async admitRandomBot(conditions: Conditions): Promise<string> {
    const game = await this.ownGames.readFacts(conditions);
    const random = game.builtinBots.find(({ name }) => name === 'random');
    if (!random) throw new Error(`${conditions.game} has no builtin:random`);
    const { hash, bytes } = packBuiltin(game, random);
    this.builtins.set(hash, bytes);
    return hash;
  }

  /** Lends one bot in its sandbox. After a doubtful fault the work is done again, with a fresh one. */
  withPlayer<Value>(
    conditions: Conditions,
    hash: string,
    work: (player: Player, careful: boolean) => Promise<Value>,
  ): Promise<Value> {
    return this.call(undefined, async (stop) =>
      this.players.lend([await this.entrants.prepare(conditions, hash, stop)], stop, (gather) => {
        const attempt = async (careful: boolean) => {
          const [player] = (await gather(careful)) as [Player];
          return work(player, careful);
        };
        return settle({ first: () => attempt(false), repeat: () => attempt(true) }, this.onDoubt);
      }),
    );
  }

  /** Hands `ask` the messages of the seat and the stored match that `start.retold` gives. */
  async retell(
    conditions: Conditions,
    start: MatchStart,
    ask: Parameters<Referee['play']>[1],
  ): Promise<void> {
    await this.call(undefined, async (stop) =>
      (await this.referees.ofRules(conditions)).play(start, ask, stop),
    );
  }

  /** Runs the conformance suite on a user's game. */
  conform(conditions: Conditions): Promise<Conformance[]> {
    return this.call(undefined, async (stop) => {
      const game = await this.ownGames.readScript(conditions);
      requireRoomForIsolates(0, 1);
      const order = { kind: 'conform', conditions, game } as const;
      const ending = await this.slots.lend(stop, (slot) => slot.run(order, stop));
      if (!ending.done) throw new ServiceError(`the game's host was lost: ${ending.reason}`);
      return ending.reply;
    });
  }

  /** Lets go of deleted bots' packages, builds and warm sandboxes. */
  async discardErased(findErased: FindErased): Promise<void> {
    const erased = await this.bots.discardErased(findErased);
    this.players.discardIdle((key) => erased.some((hash) => key.startsWith(hash)));
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled([...this.calls, this.bots.settled()]);
    await Promise.all([this.players.close(), this.referees.close(), this.slots.close()]);
    this.entrants.close();
  }

  private readonly onDoubt = (reason: string) => this.options.onDoubt?.(reason);

  private async playPrepared(
    entrants: readonly Entered[],
    program: BuiltReferee | undefined,
    range: MatchRange & Pick<Table, 'watchers'>,
    signal: AbortSignal,
    onMove: (() => void) | undefined,
  ): Promise<Played[]> {
    const { conditions } = range;
    const { slots, onDoubt } = this;
    const seats = entrants.length;
    const playWith = (referee: TableReferee) =>
      this.players.lend(entrants, signal, (gather) =>
        playAtTable({ ...range, referee, seats, gather, onDoubt, onMove, signal }),
      );
    if (program) return program.lend(signal, playWith);
    const game = await this.ownGames.readScript(conditions);
    const programs = entrants.flatMap(({ bot }) => bot ?? []).filter(isIsolate);
    if (programs.length > 0) requireRoomForIsolates(conditions.limits.memoryMb, programs.length);
    if (programs.length === seats)
      return slots.lend(signal, (slot) => slot.play({ ...range, programs, game }, signal, onMove));
    return playWith(await this.referees.ofRules(conditions));
  }

  private async call<Value>(
    signal: AbortSignal | undefined,
    work: (stop: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const stop = AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
    stop.throwIfAborted();
    setMaxListeners(0, stop);
    const working = work(stop);
    this.calls.add(working);
    return working.finally(() => this.calls.delete(working));
  }
}
