import {
  BUILTIN_PREFIX,
  InputError,
  makeBotReference,
  parseBotReference,
  type BotApi,
  type BotVersion,
  type Build,
  type BuildState,
  type CheckedVersion,
  type LatestQuery,
  type PageQuery,
  type PlayedInQuery,
  type RecordQuery,
} from '@ludus/contracts';
import { wakeScheduler } from '@ludus/scheduling';
import type { BotKey, Store } from '@ludus/store';
import type { Context } from '../context.ts';
import { admitPlan } from '../evaluations.ts';
import { build } from '../kinds/build/index.ts';
import { storePlan } from '../kinds/plans.ts';
import { refuseWithdrawal } from '../members/contests.ts';
import { deleteBot } from './deletion.ts';
import { playedIn, recordOf } from './record.ts';

type Key = Pick<BotVersion, 'game' | 'name' | 'version'>;

const keyOf = ({ game, name, version }: Key) => `${game} ${version} ${name}`;

function stateOf(isWaiting: boolean, last: { broken: number } | undefined): BuildState {
  if (isWaiting) return 'waiting';
  if (!last) return 'unchecked';
  return last.broken ? 'broken' : 'built';
}

async function withBuildStates(
  store: Store,
  versions: readonly BotVersion[],
): Promise<CheckedVersion[]> {
  const distinct = (field: 'game' | 'name') => [...new Set(versions.map((each) => each[field]))];
  const [games, names] = [distinct('game'), distinct('name')];
  // In this order, because a check turns into an outcome.
  const checks = await store.builds.checksOf(games, names);
  const outcomes = await store.builds.outcomesOf(games, names);
  const waiting = new Set(checks.filter(({ status }) => status === 'running').map(keyOf));
  const last = new Map(outcomes.map((outcome) => [keyOf(outcome), outcome]));
  return versions.map((version) => ({
    ...version,
    build: stateOf(waiting.has(keyOf(version)), last.get(keyOf(version))),
  }));
}

/** Those that wait for a worker, or that no worker could carry out. */
async function checksOf(store: Store, { game, name, version }: Key) {
  return (await store.builds.checksOf([game], [name])).filter((each) => each.version === version);
}

async function buildOf(store: Store, version: Key): Promise<Build> {
  const checks = await checksOf(store, version);
  const last = await store.builds.find(version);
  const isWaiting = checks.some(({ status }) => status === 'running');
  return {
    state: stateOf(isWaiting, last),
    output: last?.output ?? checks.at(-1)?.error ?? '',
    checkedAt: last ? new Date(last.checkedAt).toISOString() : null,
  };
}

/** A registered bot, as its owner and its rivals see it. */
export class Bots implements BotApi {
  private readonly store: Store;

  constructor(private readonly context: Context) {
    this.store = context.store;
  }

  async latest(query: LatestQuery) {
    const { items, next } = await this.store.bots.latest(query);
    return { items: await withBuildStates(this.store, items), next };
  }

  async versions(game: string, name: string, query: PageQuery) {
    const { items, next } = await this.store.bots.versions(await this.named(game, name), query);
    return { items: await withBuildStates(this.store, items), next };
  }

  async build(game: string, reference: string): Promise<Build> {
    const { games, bots } = this.context;
    return buildOf(this.store, await bots.find(await games.named(game), reference));
  }

  async check(gameName: string, reference: string): Promise<Build> {
    const { queue, games, bots, member } = this.context;
    const game = await games.named(gameName);
    const version = await bots.find(game, reference);
    const plan = await build.plan(version, { ...this.context, game });
    await this.store.transaction(async (store) => {
      if (member) await store.accounts.lock(member.name);
      const earlier = await checksOf(store, version);
      if (earlier.some(({ status }) => status === 'running')) return;
      await admitPlan(store, member, { game, kind: build, plan });
      for (const { id } of earlier) {
        const failed = await store.evaluations.lock(id);
        if (failed) await store.evaluations.delete(failed.number);
      }
      await storePlan(store, build, plan, {
        cancelAt: null,
        idempotencyKey: null,
        requestHash: '',
        owner: member?.name ?? null,
      });
    });
    await wakeScheduler(queue);
    return buildOf(this.store, version);
  }

  async record(game: string, name: string, { version }: RecordQuery) {
    return recordOf(this.store, await this.named(game, name, version));
  }

  async playedIn(game: string, name: string, { version, ...page }: PlayedInQuery) {
    return playedIn(this.store, this.context.kinds, await this.named(game, name, version), page);
  }

  async delete(game: string, name: string) {
    const { queue, kinds, member, quotas } = this.context;
    const bot = await this.named(game, name);
    if (member) await refuseWithdrawal(this.store, kinds, bot);
    return deleteBot(this.store, queue, bot, member?.name ?? null, quotas);
  }

  erasedAmong(hashes: readonly string[]) {
    return this.store.deletions.erasedAmong(hashes);
  }

  private async named(gameName: string, name: string, version?: number): Promise<BotKey> {
    const game = await this.context.games.named(gameName);
    if (name.startsWith(BUILTIN_PREFIX))
      throw new InputError(`${name} comes with the game, and is not a registered bot`);
    const key = { game: game.rules.name, name, version };
    // Its page stays until it is erased.
    if (await this.store.deletions.find(key)) return key;
    try {
      const reference = makeBotReference({ name, version: version ?? 'latest' });
      return { game: (await this.context.bots.find(game, reference)).game, name, version };
    } catch (error) {
      const plain = parseBotReference(name).name;
      if (!(error instanceof InputError) || plain === name) throw error;
      throw new InputError(
        `${error.message}. This takes a whole bot, so give its name without a version, as in "${plain}"`,
        error.code,
      );
    }
  }
}
