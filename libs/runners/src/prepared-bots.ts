import { InputError, ServiceError, type Conditions } from '@ludus/contracts';
import { LRUCache } from 'lru-cache';
import { hashPackage, unpackBot } from './bots/package.ts';
import { compileProgram } from './bots/program.ts';
import type { Program } from './isolate/program.ts';
import { gameOf } from './match-record.ts';
import { BuildCache, type FindErased } from './process/build-cache.ts';
import type { BuiltBot } from './process/builder.ts';
import type { Sandboxes } from './sandbox/sandboxes.ts';
import type { SandboxSettings } from './sandbox/settings.ts';
import { urlIn } from './url/url-package.ts';
import type { UrlBot } from './url/url-player.ts';

const CACHE_BYTES = 384 * 2 ** 20;

/** Ready to play: an isolate's script, a process's built files, or a URL. */
export type PreparedBot = Program | BuiltBot | UrlBot;

export type OnBuild = (language: string, ms: number) => void;

export const isIsolate = (bot: PreparedBot): bot is Program => 'parts' in bot;
export const isUrl = (bot: PreparedBot): bot is UrlBot => 'url' in bot;

function sizeOf(bot: PreparedBot | InputError): number {
  if (bot instanceof InputError) return bot.message.length + 1000;
  if (isUrl(bot)) return bot.url.href.length + 1000;
  if (isIsolate(bot))
    return bot.parts.reduce(
      (sum, { code, map }) => sum + 2 * (code.length + (map?.length ?? 0)),
      1,
    );
  return [...bot.files, ...bot.bot.files].reduce((sum, { bytes }) => sum + bytes.length, 1);
}

/** Fetches and builds each version once, however many ask at a time. A failure to build is kept too. */
export class PreparedBots {
  private readonly underWay = new Map<string, Promise<PreparedBot>>();
  private readonly kept = new LRUCache<string, PreparedBot | InputError>({
    maxSize: CACHE_BYTES,
    sizeCalculation: sizeOf,
  });

  constructor(
    private readonly readPackage: (hash: string) => Promise<Uint8Array>,
    private readonly sandboxes: Sandboxes,
    private readonly settings: SandboxSettings,
    private readonly closing: AbortSignal,
    private readonly onBuild?: OnBuild,
  ) {}

  async get(conditions: Conditions, hash: string): Promise<PreparedBot> {
    const kept = this.kept.get(hash);
    if (kept instanceof InputError) throw kept;
    if (kept) return kept;
    const work =
      this.underWay.get(hash) ??
      this.prepare(conditions, hash).finally(() => this.underWay.delete(hash));
    this.underWay.set(hash, work);
    return work;
  }

  /** From memory and from disk. Returns the hashes of those that were in memory. */
  async discardErased(findErased: FindErased): Promise<readonly string[]> {
    const erased = this.kept.size > 0 ? await findErased([...this.kept.keys()]) : [];
    for (const hash of erased) this.kept.delete(hash);
    await new BuildCache(this.settings.buildFolder).discardErased(findErased);
    return erased;
  }

  /** Resolves when no build is left running, which after `closing` is soon. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.underWay.values());
  }

  private async prepare(conditions: Conditions, hash: string): Promise<PreparedBot> {
    const bytes = await this.readPackage(hash);
    if (hashPackage(bytes) !== hash)
      throw new ServiceError(`the bot with hash ${hash} arrived damaged`);
    const bot = unpackBot(bytes);
    try {
      let prepared: PreparedBot;
      if (bot.manifest.runner === 'isolate')
        prepared = await compileProgram(gameOf(conditions), bot);
      else if (bot.manifest.runner === 'url')
        prepared = { url: urlIn(bot), manifest: bot.manifest };
      else {
        const [sandbox, { Builder }] = await Promise.all([
          this.sandboxes.choose(bot.manifest),
          import('./process/builder.ts'),
        ]);
        const startedAt = performance.now();
        prepared = await new Builder(this.settings)
          .build(hash, bot, sandbox, this.closing)
          .finally(() => this.onBuild?.(bot.manifest.language, performance.now() - startedAt));
      }
      this.kept.set(hash, prepared);
      return prepared;
    } catch (error) {
      if (error instanceof InputError) this.kept.set(hash, error);
      throw error;
    }
  }
}
