import {
  InputError,
  ServiceError,
  type Capability,
  type Conditions,
  type Entrant,
} from '@ludus/contracts';
import {
  GameCatalog,
  findGame,
  type Conformance,
  type GameFacts,
  type PlayableGame,
} from '@ludus/games';
import {
  hashPackage,
  packBuiltin,
  requireReturn,
  unpackGame,
  type GameCode,
  type Program,
} from '@ludus/programs';
import { setMaxListeners } from 'node:events';
import { requireRoomForIsolates } from './isolate/control.ts';
import { IsolatePlayer } from './isolate/isolate-player.ts';
import { SlotPool } from './isolate/slot-pool.ts';
import type { IsolateSlot, MatchRange } from './isolate/slot.ts';
import { admitIsolates, isolatedVmVersion, knownEscape } from './isolate/support.ts';
import { Doubt, type Played } from './match-record.ts';
import {
  PreparedBots,
  isIsolate,
  isUnconfined,
  isUrl,
  type OnBuild,
  type PreparedBot,
} from './prepared-bots.ts';
import type { FindErased } from './process/build-cache.ts';
import type { BuiltBot } from './process/builder.ts';
import { ProcessPlayer } from './process/process-player.ts';
import { Sandboxes } from './sandbox/sandboxes.ts';
import { readSandboxSettings, type SandboxSettings } from './sandbox/settings.ts';
import { PlayerPool } from './table/player-pool.ts';
import type { Player } from './table/player.ts';
import { Table, type Seated } from './table/table.ts';
import { Service, serviceKey } from './url/service.ts';
import { UrlPlayer } from './url/url-player.ts';

export interface ArenaOptions {
  readonly readPackage: (hash: string) => Promise<Uint8Array>;
  /** By default, a catalog of its own. It adds the facts of each user's game that it reads, and never the code. */
  readonly games?: GameCatalog;
  /** By default, what the environment says. */
  readonly sandbox?: SandboxSettings;
  /** A match is being played again, because the cause of a fault was in doubt. */
  readonly onDoubt?: (reason: string) => void;
  /** A process has been built, or has failed to build. */
  readonly onBuild?: OnBuild;
  readonly onPlayed?: (conditions: Conditions, played: readonly Played[], ms: number) => void;
  /** Something slow has begun, such as fetching an image. */
  readonly onNotice?: (message: string) => void;
}

/** The game that these conditions were written for, or an error if its rules have changed since. */
export function gameFor({ game: name, gameHash, rulesVersion }: Conditions): PlayableGame {
  const game = findGame(name, gameHash);
  if (game?.rules.rulesVersion === rulesVersion) return game;
  throw new ServiceError(
    `this Ludus does not have version ${rulesVersion} of the rules of ${name}`,
  );
}

/** These bots, as `Arena.play` takes them. */
export function membersOf(bots: readonly Pick<Entrant, 'hash' | 'parameters'>[]) {
  return {
    hashes: bots.map((bot) => bot.hash),
    parameters: bots.map((bot) => bot.parameters ?? {}),
  };
}

/** Plays bots, given by hash, in sandboxes that it owns. Concurrent calls share none of them. */
export class Arena {
  private readonly settings: SandboxSettings;
  readonly sandboxes: Sandboxes;
  private readonly games: GameCatalog;
  /** Of users' games, by hash, for isolate hosts. It only grows, but only an admin adds games. */
  private readonly scripts = new Map<string, GameCode>();
  private readonly bots: PreparedBots;
  /** The conditions of a bot's last check, which its evaluation asks for again. */
  private readonly passedUnder = new WeakMap<PreparedBot, string>();
  private readonly builtins = new Map<string, Uint8Array>();
  private readonly players = new PlayerPool();
  private readonly services = new Map<string, Service>();
  private readonly slots: SlotPool;
  private readonly calls = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();

  constructor(private readonly options: ArenaOptions) {
    this.settings = options.sandbox ?? readSandboxSettings(process.env);
    this.games = options.games ?? new GameCatalog();
    this.sandboxes = new Sandboxes(this.settings, options.onNotice);
    this.slots = new SlotPool(this.settings.choice, this.onDoubt);
    this.bots = new PreparedBots(
      async (hash) => this.builtins.get(hash) ?? options.readPackage(hash),
      this.sandboxes,
      this.settings,
      options.onBuild,
    );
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

  /** `onMove` is called once the bots are built, and then every so often while they answer. */
  play(
    { hashes, ...range }: Omit<MatchRange, 'programs' | 'game'> & { hashes: readonly string[] },
    signal?: AbortSignal,
    onMove?: () => void,
  ): Promise<Played[]> {
    const { conditions } = range;
    return this.call(signal, async (stop) => {
      const prepared = await Promise.all(
        hashes.map(async (hash) => ({ hash, bot: await this.prepare(conditions, hash, stop) })),
      );
      onMove?.();
      const startedAt = performance.now();
      const played = await this.playPrepared(prepared, range, stop, onMove);
      this.options.onPlayed?.(conditions, played, performance.now() - startedAt);
      const unconfined = prepared.some(({ bot }) => isUnconfined(bot));
      return unconfined ? played.map((match) => ({ ...match, unconfined })) : played;
    });
  }

  /** Builds and starts a bot, and returns the build's output. Throws an InputError for one that cannot play at all. */
  check(conditions: Conditions, hash: string, signal?: AbortSignal): Promise<string> {
    return this.call(signal, async (stop) => {
      const bot = await this.prepare(conditions, hash, stop);
      if (isUrl(bot)) {
        await this.serviceAt(bot.url).check(bot.url, stop);
        return '';
      }
      const key = JSON.stringify(conditions);
      if (this.passedUnder.get(bot) !== key) {
        if (isIsolate(bot)) await this.checkIsolate(conditions, bot, stop);
        else await this.checkProcess(conditions, bot, stop);
        this.passedUnder.set(bot, key);
      }
      return isIsolate(bot) ? '' : bot.output;
    });
  }

  /** The hash of the game's `builtin:random`, which can then play here whether or not it is stored. */
  async admitRandomBot(conditions: Conditions): Promise<string> {
    const game = await this.readFacts(conditions);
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
    const { players } = this;
    return this.call(undefined, async (stop) => {
      const member = this.memberOf(conditions, hash, await this.prepare(conditions, hash, stop));
      for (let careful = false; ; careful = true) {
        const warm = careful ? undefined : players.take(member.key);
        if (warm && !warm.usable) players.discard(warm);
        const player = warm?.usable ? warm : players.adopt(await member.open());
        const dismiss = () => players.discard(player);
        stop.addEventListener('abort', dismiss);
        try {
          stop.throwIfAborted();
          const value = await work(player, careful);
          players.giveBack(member.key, player);
          return value;
        } catch (error) {
          dismiss();
          if (careful || stop.aborted || !(error instanceof Doubt)) throw error;
        } finally {
          stop.removeEventListener('abort', dismiss);
        }
      }
    });
  }

  /** Runs the conformance suite on a user's game. */
  conform(conditions: Conditions): Promise<Conformance[]> {
    return this.call(undefined, async (stop) => {
      const game = await this.readScript(conditions);
      requireRoomForIsolates(0, 1);
      return this.slots.lend(stop, (slot) => slot.conform(conditions, game, stop));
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
    await Promise.all([this.players.close(), this.slots.close()]);
    for (const service of this.services.values()) service.close();
  }

  private readonly onDoubt = (reason: string) => this.options.onDoubt?.(reason);

  private async prepare(
    conditions: Conditions,
    hash: string,
    stop: AbortSignal,
  ): Promise<PreparedBot> {
    return this.bots.get(await this.readFacts(conditions), hash, stop);
  }

  private async readFacts(conditions: Conditions): Promise<GameFacts> {
    await this.readScript(conditions);
    return this.games.requireFacts(conditions);
  }

  /** Of a user's game, and nothing for a bundled one. None of it runs in this process. */
  private async readScript({ gameHash }: Conditions): Promise<GameCode | undefined> {
    if (gameHash === undefined) return undefined;
    if (!this.scripts.has(gameHash)) {
      const bytes = await this.options.readPackage(gameHash);
      if (hashPackage(bytes) !== gameHash)
        throw new ServiceError(`the game with hash ${gameHash} arrived damaged`);
      const { hash, outline, script } = unpackGame(bytes);
      this.games.addFacts({ hash, outline });
      this.scripts.set(hash, { hash, outline, script });
    }
    return this.scripts.get(gameHash);
  }

  private async checkIsolate(conditions: Conditions, bot: Program, stop: AbortSignal) {
    requireReturn(bot);
    requireRoomForIsolates(conditions.limits.memoryMb, 1);
    const problem = await this.slots.lend(stop, (slot) => slot.check(conditions, bot, stop));
    if (problem) throw new InputError(problem);
  }

  private async checkProcess(conditions: Conditions, bot: BuiltBot, stop: AbortSignal) {
    const player = await ProcessPlayer.open(this.games.requireFacts(conditions), conditions, bot);
    const dismiss = () => void player.close();
    stop.addEventListener('abort', dismiss);
    try {
      stop.throwIfAborted();
      await player.checkStart();
      stop.throwIfAborted();
    } finally {
      stop.removeEventListener('abort', dismiss);
      await player.close();
    }
  }

  private async playPrepared(
    prepared: readonly { hash: string; bot: PreparedBot }[],
    range: Omit<MatchRange, 'programs' | 'game'>,
    stop: AbortSignal,
    onMove: (() => void) | undefined,
  ): Promise<Played[]> {
    const { conditions } = range;
    const game = await this.readScript(conditions);
    const programs = prepared.map(({ bot }) => bot).filter(isIsolate);
    if (programs.length > 0) requireRoomForIsolates(conditions.limits.memoryMb, programs.length);
    if (programs.length === prepared.length)
      return this.slots.lend(stop, (slot) => slot.play({ ...range, programs, game }, stop, onMove));
    const members = prepared.map(({ hash, bot }) => this.memberOf(conditions, hash, bot));
    if (conditions.gameHash) requireRoomForIsolates(0, 1);
    const atTable = (referee?: IsolateSlot) =>
      new Table(
        this.players,
        { ...range, games: this.games, game, members, referee, onMove },
        this.onDoubt,
        stop,
      ).play();
    return conditions.gameHash ? this.slots.lend(stop, atTable) : atTable();
  }

  private memberOf(conditions: Conditions, hash: string, bot: PreparedBot): Seated {
    return {
      key: `${hash} ${conditions.game} ${JSON.stringify(conditions.limits)}`,
      open: async () => {
        if (isIsolate(bot))
          return new IsolatePlayer(
            await this.slots.launcher(),
            this.games.requireFacts(conditions),
            conditions,
            bot,
            this.onDoubt,
          );
        if (isUrl(bot))
          return new UrlPlayer(
            this.serviceAt(bot.url),
            this.games.requireFacts(conditions),
            conditions,
            bot,
          );
        return ProcessPlayer.open(this.games.requireFacts(conditions), conditions, bot);
      },
    };
  }

  private serviceAt(url: URL): Service {
    const key = serviceKey(url);
    const service = this.services.get(key) ?? new Service(this.settings.urls);
    this.services.set(key, service);
    return service;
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
