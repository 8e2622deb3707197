import { InputError, type Conditions } from '@ludus/contracts';
import { requireReturn, unpackBot, type Program } from '@ludus/programs';
import { untimed, type Debugging } from './debugging/debugging.ts';
import type { OnDoubt } from './doubt.ts';
import { requireRoomForIsolates } from './isolate/control.ts';
import { IsolatePlayer } from './isolate/isolate-player.ts';
import type { SlotPool } from './isolate/slot.ts';
import type { OwnGames } from './own-games.ts';
import { isIsolate, isUrl, type PreparedBot, type PreparedBots } from './prepared-bots.ts';
import type { BuiltBot } from './process/builder.ts';
import { ProcessPlayer } from './process/process-player.ts';
import { readIntact } from './read-package.ts';
import type { SandboxSettings } from './sandbox/settings.ts';
import type { Player } from './table/player.ts';
import type { Source } from './table/pool.ts';
import { Service, serviceKey } from './url/service.ts';
import { UrlPlayer } from './url/url-player.ts';
import { endOnAbort } from './waiting.ts';

type PreparedEntrant = Source<Player> & { readonly bot: PreparedBot };

/** One that is being debugged has no `bot`, so that it can only be played through `open`. */
export type Entered = Source<Player> & { readonly bot?: PreparedBot };

interface Parts {
  readonly settings: SandboxSettings;
  readonly ownGames: OwnGames;
  readonly bots: PreparedBots;
  readonly slots: SlotPool;
  readonly readPackage: (hash: string) => Promise<Uint8Array>;
  readonly onDoubt: OnDoubt;
}

/** Turns a bot's hash into a player of its runner, and checks that it starts. */
export class Entrants {
  /** The conditions of a bot's last check, which its evaluation asks for again. */
  private readonly passedUnder = new WeakMap<PreparedBot, string>();
  private readonly services = new Map<string, Service>();

  constructor(private readonly parts: Parts) {}

  async prepare(conditions: Conditions, hash: string, stop: AbortSignal): Promise<PreparedEntrant> {
    const { ownGames, bots, slots, onDoubt } = this.parts;
    const game = await ownGames.readFacts(conditions);
    const bot = await bots.get(game, hash, stop);
    const open = async () => {
      if (isIsolate(bot))
        return new IsolatePlayer(await slots.launcher(), game, conditions, bot, onDoubt);
      if (isUrl(bot)) return new UrlPlayer(this.serviceAt(bot.url), game, conditions, bot);
      return ProcessPlayer.open(game, conditions, bot);
    };
    // A warm player keeps the conditions that it was opened under. Only the referee reads the options.
    return { bot, key: `${hash} ${JSON.stringify({ ...conditions, options: undefined })}`, open };
  }

  async prepareDebugged(
    conditions: Conditions,
    hash: string,
    { wrapper }: Debugging,
    stop: AbortSignal,
  ): Promise<Entered> {
    if (!wrapper) {
      const timed = await this.prepare(conditions, hash, stop);
      return { key: `${timed.key} untimed`, open: async () => untimed(await timed.open()) };
    }
    const { settings, ownGames, readPackage } = this.parts;
    const { prepareWrapped } = await import('./debugging/wrapped-player.ts');
    const game = await ownGames.readFacts(conditions);
    const bot = unpackBot(await readIntact(readPackage, 'bot', hash));
    const open = await prepareWrapped({ game, conditions, hash, bot, wrapper }, settings, stop);
    return { key: `${hash} wrapped`, open };
  }

  /** Returns the build's output. Throws an InputError for a bot that cannot play at all. */
  async check(conditions: Conditions, hash: string, stop: AbortSignal): Promise<string> {
    const { bot } = await this.prepare(conditions, hash, stop);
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
  }

  close(): void {
    for (const service of this.services.values()) service.close();
  }

  private async checkIsolate(conditions: Conditions, bot: Program, stop: AbortSignal) {
    requireReturn(bot);
    requireRoomForIsolates(conditions.limits.memoryMb, 1);
    const order = { kind: 'check', conditions, program: bot } as const;
    const ending = await this.parts.slots.lend(stop, (slot) => slot.run(order, stop));
    if (ending.done && ending.reply) throw new InputError(ending.reply);
  }

  private async checkProcess(conditions: Conditions, bot: BuiltBot, stop: AbortSignal) {
    const game = await this.parts.ownGames.readFacts(conditions);
    const player = await ProcessPlayer.open(game, conditions, bot);
    const close = () => player.close();
    const check = async () => {
      await player.checkStart();
      if (player.protocol.engine) await player.checkEngine(player.protocol.engine);
    };
    await endOnAbort(stop, close, check).finally(close);
  }

  private serviceAt(url: URL): Service {
    const key = serviceKey(url);
    const service = this.services.get(key) ?? new Service(this.parts.settings.urls);
    this.services.set(key, service);
    return service;
  }
}
