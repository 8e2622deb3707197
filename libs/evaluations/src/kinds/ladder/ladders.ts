import {
  BUILTIN_PREFIX,
  DEFAULT_LADDER_GOAL,
  InputError,
  enforceQuota,
  parseBotReference,
  type Entrant,
  type GoalChange,
  type HistoryQuery,
  type JoinRequest,
  type Ladder,
  type LadderApi,
  type LadderGoal,
  type LadderRequest,
  type LadderSpec,
  type PageQuery,
  type Quotas,
  type RetireRequest,
} from '@ludus/contracts';
import { checkBotName } from '@ludus/programs';
import type { Queue } from '@ludus/queue';
import { gameFor } from '@ludus/runners';
import type { Store } from '@ludus/store';
import { refuseUnfitName } from '../../bots/names.ts';
import type { BotRegistry } from '../../bots/registry.ts';
import { dropUnplayable } from '../../bots/unplayable.ts';
import { requireEvaluation, type Evaluations } from '../../evaluations.ts';
import { requireGame, resolveConditions } from '../../games/conditions.ts';
import { refuseMisfits } from '../../games/dialects.ts';
import type { GameRegistry } from '../../games/registry.ts';
import { refuseMembersEntry } from '../../members/consent.ts';
import type { Planned } from '../../plan.ts';
import { halt } from '../../scheduling/halt.ts';
import { takeBack } from '../../scheduling/recovery/set-aside.ts';
import { chooseSeeds } from '../../seeds.ts';
import { refreshSummary } from '../../summary.ts';
import { seatsAt } from '../tournament/round-robin.ts';
import { join, retryFailed, saveMembers } from './membership.ts';
import { historyOf } from './ratings.ts';
import { rebuild } from './rebuild.ts';
import { isIn, isSameVersion, rosterOf, type LadderEntry, type Roster } from './roster.ts';
import { describeLadder, listingOf, opponentsOf } from './view.ts';

const goalAfter = (goal: LadderGoal, { precision, budget }: GoalChange): LadderGoal => ({
  precision: precision ?? goal.precision,
  budget: budget ?? goal.budget,
});

const noLadder = (name: string) => new InputError(`there is no ladder "${name}"`, 'not-found');

/** The life of a ladder, as its owner sees it. Its matches are those of one evaluation. */
export class Ladders implements LadderApi {
  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly parts: { games: GameRegistry; bots: BotRegistry; evaluations: Evaluations },
    private readonly quotas: Quotas,
  ) {}

  async create(given: LadderRequest): Promise<Ladder> {
    const request = await this.parts.games.pinned(given);
    const { name, seed, seats: wanted } = request;
    const game = requireGame(request.game);
    const bots = await this.resolve(request.game, request.bots);
    const spec: LadderSpec = {
      kind: 'ladder',
      name,
      ...chooseSeeds(seed, game, { graded: true }),
      conditions: resolveConditions(request, bots),
      entrants: [],
      seats: seatsAt({ allowed: game.rules.seats, wanted }, 2),
      goal: goalAfter(DEFAULT_LADDER_GOAL, request),
    };
    const storeMore = async (store: Store, { number, id }: Planned) => {
      if (!(await store.ladders.add(name, number)))
        throw new InputError(`there is a ladder "${name}" already`, 'conflict');
      await this.admit(store, rosterOf(await requireEvaluation(store, id)), bots);
    };
    const plan = { spec, pairings: [], samplesPerPairing: 0, matches: 0, checks: [], storeMore };
    await this.parts.evaluations.start(plan, request, undefined);
    return this.get(name);
  }

  async list(query: PageQuery) {
    const { items, next } = await this.store.ladders.list(query);
    const listings = [];
    for (const { id } of items) {
      const evaluation = await this.store.evaluations.find('id', id);
      if (evaluation) listings.push(listingOf(rosterOf(evaluation)));
    }
    return { items: listings, next };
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
    return { ...own, opponents: opponentsOf(own.bot, summary) };
  }

  async crossTable(name: string) {
    const { roster, summary } = await this.read(name);
    const active = new Set(roster.active.map((member) => roster.botOf(member).name));
    return {
      crossTable: summary.crossTable.filter(
        ({ bot, opponent }) => active.has(bot) && active.has(opponent),
      ),
    };
  }

  async history(name: string, { bot, top }: HistoryQuery) {
    const roster = await this.roster(name);
    const leaders = top === undefined ? roster.state.members : roster.leaders(top);
    const members = bot === undefined ? leaders : roster.called(bot);
    return historyOf(this.store, roster, members);
  }

  async join(name: string, request: JoinRequest) {
    const { conditions } = (await this.roster(name)).spec;
    const { game, gameHash } = conditions;
    const reference = await this.parts.games.pin(gameHash ? `${game}@${gameHash}` : game);
    const bots = await this.resolve(reference, request.bots);
    refuseMisfits(requireGame(reference), conditions, bots);
    const members = await this.change(name, async (store, roster) => {
      for (const bot of bots) await refuseMembersEntry(store, roster, bot, request.updateBotOf);
      return this.admit(store, roster, bots);
    });
    const { ladder, roster } = await this.describe(name);
    return this.pick(ladder, roster, members);
  }

  async retire(name: string, { bots }: RetireRequest) {
    const members = await this.change(name, async (store, roster) => {
      const leaving = bots
        .flatMap((bot) => roster.called(bot))
        .filter((member) => isIn(member) || member.membership === 'aside');
      for (const member of leaving) member.membership = 'retired';
      await saveMembers(store, roster);
      return [...new Set(leaving)];
    });
    const { ladder, roster } = await this.describe(name);
    return this.pick(ladder, roster, members);
  }

  async pause(name: string): Promise<Ladder> {
    // A resting ladder too, or the next bot to join would wake it.
    const id = await this.change(name, async (store, { evaluation }) => {
      if (evaluation.status === 'finished')
        await store.evaluations.update(evaluation.number, { status: 'cancelled' });
      return evaluation.id;
    });
    await halt(this.store, this.queue, id, 'cancelled');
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
      if (!spec.conditions.gameHash) gameFor(spec.conditions);
      if (evaluation.status !== 'running') await store.leases.recall(evaluation.number);
      await retryFailed(store, roster);
      await saveMembers(store, roster);
      await takeBack(store, await requireEvaluation(store, evaluation.id));
      await dropUnplayable(store, await requireEvaluation(store, evaluation.id));
      await store.evaluations.update(evaluation.number, {
        spec: { ...spec, goal: goalAfter(spec.goal, change) },
        status: 'running',
        error: null,
        cancelAt: null,
      });
    });
    return this.get(name);
  }

  async rebuild(name: string) {
    const { roster, summary } = await this.read(name);
    const result = await rebuild(this.store, roster.evaluation, summary);
    if (!result.agrees) {
      await refreshSummary(this.store, await requireEvaluation(this.store, roster.evaluation.id));
      await this.change(name, saveMembers);
    }
    return result;
  }

  async delete(name: string): Promise<void> {
    await this.parts.evaluations.discard(await this.idOf(name));
  }

  /** Each with the name that its versions share. */
  private async resolve(game: string, wanted: JoinRequest['bots']): Promise<Entrant[]> {
    enforceQuota(this.quotas, 'bots', wanted.length);
    const bots = new Map<string, Entrant>();
    for (const each of wanted) {
      const [entrant] = await this.parts.bots.resolveEntrants(requireGame(game), [each]);
      if (!entrant) continue;
      const alias = typeof each === 'string' ? undefined : each.name;
      const plain = entrant.bot.startsWith(BUILTIN_PREFIX) ? entrant.bot : entrant.name;
      const name = alias === undefined ? plain : checkBotName(alias);
      if (!isSameVersion(bots.get(name) ?? entrant, entrant)) {
        throw new InputError(
          `two of these bots are called "${name}", and one would replace the other; give one another name`,
        );
      }
      bots.set(name, { ...entrant, name });
    }
    return [...bots.values()];
  }

  private async admit(
    store: Store,
    roster: Roster,
    bots: readonly Entrant[],
  ): Promise<LadderEntry[]> {
    await store.bots.hold(roster.evaluation.game, bots);
    for (const { name, bot } of bots) {
      const isKnown = roster.state.members.some((member) => member.name === name);
      if (!isKnown && name !== parseBotReference(bot).name) refuseUnfitName(name);
    }
    const members = bots.map((bot) => roster.enrol(bot.name, bot));
    enforceQuota(this.quotas, 'bots', roster.state.members.length);
    for (const member of members) await join(store, roster, member);
    await saveMembers(store, roster);
    return members;
  }

  private pick(ladder: Ladder, roster: Roster, members: readonly LadderEntry[]) {
    const byLabel = new Map(ladder.bots.map((bot) => [bot.bot, bot]));
    return { bots: members.flatMap((member) => byLabel.get(roster.botOf(member).name) ?? []) };
  }

  private async idOf(name: string): Promise<string> {
    const id = await this.store.ladders.find(name.trim().toLowerCase());
    if (id === undefined) throw noLadder(name);
    return id;
  }

  private async roster(name: string): Promise<Roster> {
    return rosterOf(await requireEvaluation(this.store, await this.idOf(name)));
  }

  private async read(name: string) {
    const row = await this.store.evaluations.findWithSummary(await this.idOf(name));
    if (!row) throw noLadder(name);
    return { roster: rosterOf(row), summary: row.summary };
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
    const done = await this.store.withEvaluation(await this.idOf(name), async (store, locked) => ({
      value: await work(store, rosterOf(locked)),
    }));
    if (!done) throw noLadder(name);
    // The change is stored, and the scheduler's next tick finds it in any case.
    await this.queue.signal({ kind: 'changed' }).catch(() => undefined);
    return done.value;
  }
}
