import {
  BUILTIN_PREFIX,
  InputError,
  STANDARD_SEED,
  makeBotReference,
  parseBotReference,
  type BotApi,
  type Build,
  type EvaluationSpec,
  type LatestQuery,
  type PageQuery,
  type PlayedInQuery,
  type Quotas,
  type RecordQuery,
} from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import { BUILD_ONLY, type BotKey, type Store } from '@ludus/store';
import type { Member } from '../members/member.ts';
import type { BotRegistry } from './registry.ts';
import type { GameRegistry } from '../games/registry.ts';
import { requireGame, resolveConditions } from '../games/conditions.ts';
import { storePlan } from '../plan.ts';
import { buildOf, checksOf, withBuildStates } from './builds.ts';
import { deleteBot } from './deletion.ts';
import { playedIn, recordOf } from './record.ts';

/** A registered bot, as its owner and its rivals see it. */
export class Bots implements BotApi {
  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly games: GameRegistry,
    private readonly registry: BotRegistry,
    private readonly quotas: Quotas,
    private readonly member?: Member,
  ) {}

  async latest(query: LatestQuery) {
    const { items, next } = await this.store.bots.latest(query);
    return { items: await withBuildStates(this.store, items), next };
  }

  async versions(game: string, name: string, query: PageQuery) {
    const { items, next } = await this.store.bots.versions(await this.named(game, name), query);
    return { items: await withBuildStates(this.store, items), next };
  }

  async build(game: string, reference: string): Promise<Build> {
    const version = await this.registry.find(requireGame(await this.games.pin(game)), reference);
    return buildOf(this.store, version);
  }

  async check(gameName: string, reference: string): Promise<Build> {
    const pinned = await this.games.pin(gameName);
    const game = requireGame(pinned);
    const version = await this.registry.find(game, reference);
    const entrants = await this.registry.resolveEntrants(game, [makeBotReference(version)]);
    const spec: EvaluationSpec = {
      kind: 'tournament',
      seed: STANDARD_SEED,
      seedRule: 'standard',
      conditions: resolveConditions({ game: pinned }, entrants),
      entrants,
      seats: game.rules.seats.min,
    };
    const { member } = this;
    await this.store.transaction(async (store) => {
      if (member) await store.accounts.lock(member.name);
      const earlier = await checksOf(store, version);
      if (earlier.some(({ status }) => status === 'running')) return;
      await member?.makeRoom(store, spec, 0);
      for (const { id } of earlier) {
        const failed = await store.evaluations.lock(id);
        if (failed) await store.evaluations.delete(failed.number);
      }
      await storePlan(
        store,
        { spec, pairings: [], samplesPerPairing: 0, matches: 0 },
        {
          cancelAt: null,
          idempotencyKey: null,
          requestHash: BUILD_ONLY,
          owner: member?.name ?? null,
        },
      );
    });
    // The check is stored, and the scheduler's next tick finds it in any case.
    await this.queue.signal({ kind: 'changed' }).catch(() => undefined);
    return buildOf(this.store, version);
  }

  async record(game: string, name: string, { version }: RecordQuery) {
    return recordOf(this.store, await this.named(game, name, version));
  }

  async playedIn(game: string, name: string, { version, ...page }: PlayedInQuery) {
    return playedIn(this.store, await this.named(game, name, version), page);
  }

  async delete(game: string, name: string) {
    return deleteBot(
      this.store,
      this.queue,
      await this.named(game, name),
      this.member?.name ?? null,
      this.quotas,
    );
  }

  erasedAmong(hashes: readonly string[]) {
    return this.store.deletions.erasedAmong(hashes);
  }

  private async named(gameName: string, name: string, version?: number): Promise<BotKey> {
    const game = requireGame(await this.games.pin(gameName));
    if (name.startsWith(BUILTIN_PREFIX))
      throw new InputError(`${name} comes with the game, and is not a registered bot`);
    const key = { game: game.rules.name, name, version };
    // Its page stays until it is erased.
    if (await this.store.deletions.find(key)) return key;
    try {
      const reference = makeBotReference({ name, version: version ?? 'latest' });
      return { game: (await this.registry.find(game, reference)).game, name, version };
    } catch (error) {
      const plain = parseBotReference(name).name;
      if (!(error instanceof InputError) || plain === name) throw error;
      throw new InputError(
        `${error.message}. This takes a whole bot, so give its name without a version, as in "${plain}"`,
        error.refusal,
      );
    }
  }
}
