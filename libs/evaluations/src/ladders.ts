import {
  InputError,
  type ContestTerms,
  type Evaluation,
  type FinalRequest,
  type GoalChange,
  type HistoryQuery,
  type JoinRequest,
  type Ladder,
  type LadderApi,
  type LadderRequest,
  type PageQuery,
  type RetireRequest,
} from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import { halt, reload, wakeScheduler } from '@ludus/scheduling';
import type { Store } from '@ludus/store';
import type { Context } from './context.ts';
import { Evaluations, reopen } from './evaluations.ts';
import { refuseMisfits } from './games/dialects.ts';
import type { Kinds } from './kinds/index.ts';
import { loadContest, refuseIfClosed, setTerms } from './kinds/ladder/contest.ts';
import { startFinal } from './kinds/ladder/final.ts';
import { goalAfter } from './kinds/ladder/goal.ts';
import { loadHistory } from './kinds/ladder/history.ts';
import { ladder } from './kinds/ladder/index.ts';
import {
  admit,
  refuseMembersEntry,
  resolveNewcomers,
  retryFailed,
  saveEntries,
} from './kinds/ladder/membership.ts';
import { rebuild } from './kinds/ladder/rebuild.ts';
import { isIn, rosterOf, type LadderEntry, type Roster } from './kinds/ladder/roster.ts';
import { describeLadder, loadListing, opponentsOf } from './kinds/ladder/view.ts';
import { refreshSummary } from './summary.ts';

const noLadder = (name: string) => new InputError(`there is no ladder "${name}"`, 'not-found');

async function loadRosters(store: Store, kinds: Kinds, query: PageQuery) {
  const { items, next } = await store.ladders.list(query);
  const rosters = [];
  for (const { id } of items) {
    const row = await store.evaluations.find('id', id);
    if (row) rosters.push(rosterOf(await kinds.open(store, row)));
  }
  return { rosters, next };
}

/** The first ladders by name, each with its strongest active bots. */
export async function readLeaders(
  store: Store,
  kinds: Kinds,
  most: { ladders: number; bots: number },
) {
  const { rosters } = await loadRosters(store, kinds, { limit: most.ladders });
  return rosters.map((roster) => ({
    name: roster.spec.name,
    matches: roster.evaluation.played,
    activeBots: roster.active.length,
    leaders: roster
      .leaders(most.bots)
      .map(({ name, rated, score }) => ({ bot: name, rated, score })),
  }));
}

/** The life of a ladder, as its owner sees it. Its matches are those of one evaluation. */
export class Ladders implements LadderApi {
  private readonly store: Store;
  private readonly queue: Queue;

  constructor(private readonly context: Context) {
    ({ store: this.store, queue: this.queue } = context);
  }

  async create(request: LadderRequest): Promise<Ladder> {
    await new Evaluations(this.context).start(ladder, request);
    return this.get(request.name);
  }

  async list(query: PageQuery) {
    const { rosters, next } = await loadRosters(this.store, this.context.kinds, query);
    const items = await Promise.all(rosters.map((roster) => loadListing(this.store, roster)));
    return { items, next };
  }

  async get(name: string): Promise<Ladder> {
    return (await this.describe(name)).ladder;
  }

  async record(name: string, bot: string) {
    const { ladder, roster, summary } = await this.describe(name);
    const versions = roster.called(bot);
    const meant = versions.find(({ membership }) => membership === 'active') ?? versions.at(-1);
    const [own] = this.pick(ladder, roster, meant ? [meant] : []).bots;
    if (!own) throw noLadder(name);
    const forOne = roster.isForOne && ({ forOne: true } as const);
    return { ...own, ...forOne, opponents: opponentsOf(own.bot, summary) };
  }

  async crossTable(name: string) {
    const { roster, summary } = await this.read(name);
    const active = new Set(roster.active.map((entry) => roster.botOf(entry).name));
    return {
      crossTable: summary.crossTable.filter(
        ({ bot, opponent }) => active.has(bot) && active.has(opponent),
      ),
    };
  }

  async history(name: string, { bot, top }: HistoryQuery) {
    const roster = await this.roster(name);
    const best = top === undefined ? undefined : roster.leaders(top).map((leader) => leader.name);
    const leaders = roster.state.members.filter((entry) => best?.includes(entry.name) ?? true);
    return loadHistory(this.store, roster, bot === undefined ? leaders : roster.called(bot));
  }

  async join(name: string, request: JoinRequest) {
    const { conditions } = (await this.roster(name)).spec;
    const game = await this.context.kinds.requireGame(this.store, conditions);
    const bots = await resolveNewcomers(request.bots, { ...this.context, game });
    refuseMisfits(game, conditions, bots);
    const members = await this.change(name, async (store, roster) => {
      const contest = await loadContest(store, roster);
      if (!request.late || contest.final !== undefined) refuseIfClosed(roster, contest);
      for (const bot of bots) await refuseMembersEntry(store, roster, bot, request.updateBotOf);
      return admit(store, roster, bots, contest, this.context.quotas);
    });
    const { ladder, roster } = await this.describe(name);
    return this.pick(ladder, roster, members);
  }

  async retire(name: string, { bots }: RetireRequest) {
    const members = await this.change(name, async (store, roster) => {
      // An admin may still disqualify a bot.
      if (this.context.member) refuseIfClosed(roster, await loadContest(store, roster));
      const leaving = bots
        .flatMap((bot) => roster.called(bot))
        .filter((entry) => isIn(entry) || entry.membership === 'aside');
      for (const entry of leaving) entry.membership = 'retired';
      await saveEntries(store, roster);
      return [...new Set(leaving)];
    });
    const { ladder, roster } = await this.describe(name);
    return this.pick(ladder, roster, members);
  }

  async edit(name: string, terms: ContestTerms): Promise<Ladder> {
    await this.change(name, (store, roster) => setTerms(store, roster, terms));
    return this.get(name);
  }

  async rules(name: string) {
    const { spec } = await this.roster(name);
    const rules = await this.store.ladders.rulesOf(spec.name);
    if (rules === undefined) throw new InputError(`${spec.name} has no rules page`, 'not-found');
    return { rules };
  }

  async final(name: string, request: FinalRequest): Promise<Evaluation> {
    const { kinds, cases, quotas } = this.context;
    const { conditions } = (await this.roster(name)).spec;
    const game = await kinds.requireGame(this.store, conditions);
    const { rules } = await cases.layOver(game, request.cases);
    await this.queue.workers();
    const id = await this.change(name, (store, roster) =>
      startFinal({ store, game, quotas }, roster, {
        ...request,
        cases: request.cases ? rules.cases : undefined,
      }),
    );
    return new Evaluations(this.context).get(id);
  }

  async pause(name: string): Promise<Ladder> {
    // A resting ladder too, or the next bot to join would wake it.
    const id = await this.change(name, async (store, { evaluation }) => {
      if (evaluation.status === 'finished')
        await store.evaluations.update(evaluation.number, { status: 'cancelled' });
      return evaluation.id;
    });
    await halt(this.store, this.queue, id);
    // Whoever pauses it wants its last word. A mere look at a ladder never waits for a refit.
    const { roster, summary } = await this.read(name);
    if (summary.matches !== roster.evaluation.played)
      await refreshSummary(this.store, roster.evaluation);
    return this.get(name);
  }

  async resume(name: string, change: GoalChange): Promise<Ladder> {
    await this.queue.workers();
    await this.change(name, async (store, roster) => {
      const { spec, evaluation } = roster;
      await retryFailed(store, roster);
      await saveEntries(store, roster);
      await store.evaluations.update(evaluation.number, {
        spec: { ...spec, goal: goalAfter(roster, change) },
      });
      await reopen(store, this.context, {
        ...(await reload(store, evaluation)),
        status: evaluation.status,
      });
    });
    return this.get(name);
  }

  async rebuild(name: string) {
    const { roster, summary } = await this.read(name);
    const result = await rebuild(this.store, roster.evaluation, summary);
    if (!result.agrees) {
      await refreshSummary(this.store, await reload(this.store, roster.evaluation));
      await this.change(name, saveEntries);
    }
    return result;
  }

  async delete(name: string): Promise<void> {
    await new Evaluations(this.context).discard(await this.idOf(name));
  }

  private pick(ladder: Ladder, roster: Roster, members: readonly LadderEntry[]) {
    const byLabel = new Map(ladder.bots.map((bot) => [bot.bot, bot]));
    return { bots: members.flatMap((entry) => byLabel.get(roster.botOf(entry).name) ?? []) };
  }

  private async idOf(name: string): Promise<string> {
    const id = await this.store.ladders.find(name);
    if (id === undefined) throw noLadder(name);
    return id;
  }

  private async roster(name: string): Promise<Roster> {
    return rosterOf(await this.context.kinds.get(this.store, await this.idOf(name)));
  }

  private async read(name: string) {
    const row = await this.store.evaluations.findWithSummary(await this.idOf(name));
    if (!row) throw noLadder(name);
    return {
      roster: rosterOf(await this.context.kinds.open(this.store, row)),
      summary: row.summary,
    };
  }

  private async describe(name: string) {
    const { roster, summary } = await this.read(name);
    const workers = await this.queue.workers().catch(() => undefined);
    return { roster, summary, ladder: await describeLadder(this.store, roster, summary, workers) };
  }

  private async change<Value>(
    name: string,
    work: (store: Store, roster: Roster) => Promise<Value>,
  ): Promise<Value> {
    const done = await this.context.kinds.change(
      this.store,
      await this.idOf(name),
      async (store, locked) => ({
        value: await work(store, rosterOf(locked)),
      }),
    );
    if (!done) throw noLadder(name);
    await wakeScheduler(this.queue);
    return done.value;
  }
}
