import {
  InputError,
  deletedIn,
  whyUnresumable,
  type ConditionsRequest,
  type Evaluation,
  type EvaluationListing,
  type EvaluationProgress,
  type EvaluationSpec,
  type Page,
  type PageQuery,
  type ResumeRequest,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { botsOfCheck, halt, reload, takeBack, wakeScheduler } from '@ludus/scheduling';
import { noEvaluation, type Lease, type Store, type StoredEvaluation } from '@ludus/store';
import { hash } from 'node:crypto';
import type { Context } from './context.ts';
import { onBook } from './games/books.ts';
import { checkRefereeNamed, whyRefereeGone, withRefereeBot } from './games/referee-bots.ts';
import { namesIn } from './kinds/fixed-schedule.ts';
import { isOfKind, type Kind, type Opened, type Plan } from './kinds/kind.ts';
import { storePlan } from './kinds/plans.ts';
import type { Member } from './members/member.ts';
import { withOwners } from './owners.ts';
import { lacksLastWord, makeSummary, refreshSummary } from './summary.ts';

export const cancelAtFor = ({ maxTimeMs }: ResumeRequest) =>
  maxTimeMs === undefined ? null : Date.now() + maxTimeMs;

function progressOf(
  evaluation: Opened,
  { test } = evaluation.kind.describe(evaluation),
): EvaluationProgress {
  const { id, game, status, error, played, reused, planned } = evaluation;
  const createdAt = new Date(evaluation.createdAt).toISOString();
  const owner = evaluation.owner !== null && { owner: evaluation.owner };
  const waiting = status === 'running' ? evaluation.waiting : null;
  return {
    id,
    game,
    status,
    error,
    played,
    reused,
    planned,
    ...(test && { test }),
    waiting,
    ...owner,
    createdAt,
  };
}

export function listingOf(evaluation: Opened): EvaluationListing {
  const { kind, spec } = evaluation;
  const more = kind.describe(evaluation);
  return { ...progressOf(evaluation, more), kind: spec.kind, bots: namesIn(spec), ...more };
}

/** Within the transaction that stores the plan. Refuses what a member has no room for, and bots that are being deleted. */
export async function admitPlan(
  store: Store,
  member: Member | undefined,
  { game, kind, plan }: { game: GameFacts; kind: Kind; plan: Plan },
  key?: string,
): Promise<void> {
  const { spec, matches: unplayed } = plan;
  await member?.makeRoom(store, { game, spec, footprint: kind.footprintOf(spec), unplayed }, key);
  await store.bots.hold(spec.conditions.game, spec.entrants);
}

/** Within a transaction on an evaluation that can go on without its deleted bots. Returns the leases that are no longer wanted. */
export async function dropUnplayable(store: Store, evaluation: Opened): Promise<Lease[]> {
  const deleted = deletedIn(evaluation.spec);
  return deleted.length > 0 ? evaluation.kind.dropEntrants(store, evaluation, deleted) : [];
}

/** Within a transaction on the evaluation. Puts all that it has yet to play back in the schedule. */
export async function reopen(
  store: Store,
  { kinds, member }: Context,
  evaluation: Opened,
  request: ResumeRequest = {},
): Promise<void> {
  const { number, kind, status, spec, planned, played } = evaluation;
  const game = await kinds.requireGame(store, spec.conditions);
  if (status !== 'running') {
    await member?.makeRoom(store, {
      game,
      spec,
      footprint: kind.footprintOf(spec),
      unplayed: planned - played,
    });
    await store.leases.recall(number);
  }
  await takeBack(store, evaluation);
  await dropUnplayable(store, await reload(store, evaluation));
  await store.evaluations.update(number, {
    status: 'running',
    error: null,
    cancelAt: cancelAtFor(request),
  });
}

/** Such as a tuning's closing comparison, unless that has been deleted. */
export async function findSuccessor(
  store: Store,
  evaluation: Opened,
): Promise<StoredEvaluation | undefined> {
  const id = evaluation.kind.successorOf(evaluation);
  return id === undefined ? undefined : store.evaluations.find('id', id);
}

type GameRequest = Pick<ConditionsRequest, 'game' | 'cases' | 'book' | 'referee'>;

/** With the cases, the book and the referee that the request names. */
async function gameAskedFor(context: Context, { game: name, ...inputs }: GameRequest) {
  const { games, cases, books, bots, member } = context;
  let game = await cases.layOver(await games.named(name), inputs.cases, member);
  checkRefereeNamed(game, inputs.referee);
  if (inputs.book !== undefined) game = onBook(game, await books.find(inputs.book));
  if (inputs.referee === undefined) return game;
  const [referee] = await bots.resolveEntrants(game, [inputs.referee]);
  if (!referee) throw new Error('the referee was not resolved');
  return withRefereeBot(game, referee);
}

/** The life of an evaluation of any kind, as its owner sees it. */
export class Evaluations {
  constructor(private readonly context: Context) {}

  /** A repeat of the idempotency key must have the same `request`. */
  async start<Spec extends EvaluationSpec, Request extends ResumeRequest & GameRequest>(
    kind: Kind<Spec, Request>,
    request: NoInfer<Request>,
    idempotencyKey?: string,
  ): Promise<Evaluation> {
    const { store, queue, member } = this.context;
    const game = await gameAskedFor(this.context, request);
    const plan = await kind.plan(request, { ...this.context, game });
    const pinned = game.hash && { game: `${game.rules.name}@${game.hash}` };
    const requestHash = hash('sha256', JSON.stringify({ ...request, ...pinned, ...plan.streamed }));
    const key = idempotencyKey && member ? member.ownKey(idempotencyKey) : idempotencyKey;
    const submission = {
      cancelAt: cancelAtFor(request),
      idempotencyKey: key ?? null,
      requestHash,
      owner: member?.name ?? null,
    };
    let id: string | undefined;
    try {
      // Better to refuse now than to accept work that cannot start.
      await queue.workers();
      id = await store.transaction(async (store) => {
        await admitPlan(store, member, { game, kind, plan }, key);
        return storePlan(store, kind, plan, submission);
      });
    } finally {
      await plan.close?.();
    }
    const earlier =
      id === undefined && key !== undefined
        ? await store.evaluations.find('idempotencyKey', key)
        : undefined;
    if (earlier?.requestHash === requestHash) id = earlier.id;
    if (id === undefined)
      throw new InputError('this Idempotency-Key was used for another request', 'conflict');
    await wakeScheduler(queue);
    return this.get(id);
  }

  async list(query: PageQuery): Promise<Page<EvaluationListing>> {
    const { store, kinds } = this.context;
    const { items, next } = await store.evaluations.list(query);
    const listings = [];
    // One at a time, so that a user's game is loaded once.
    for (const row of items) listings.push(listingOf(await kinds.open(store, row)));
    return { items: listings, next };
  }

  /** One that has only just stopped is summed here, since whoever asks wants its last word. The result keeper saves that. */
  async get(id: string): Promise<Evaluation> {
    const { store } = this.context;
    const evaluation = await this.read(id);
    const { spec } = evaluation;
    const summary = lacksLastWord(evaluation)
      ? await makeSummary(store, evaluation)
      : evaluation.summary;
    return { ...progressOf(evaluation), spec, summary: await withOwners(store, spec, summary) };
  }

  async progress(id: string): Promise<EvaluationProgress> {
    const { store, kinds } = this.context;
    const evaluation = await kinds.get(store, id);
    // How many matches a judging has is known only once its submissions are built.
    if (!isOfKind(evaluation, 'judge') || evaluation.played > 0) return progressOf(evaluation);
    const leases = await store.leases.all(evaluation.number);
    const unbuilt = leases.flatMap((lease) =>
      lease.kind === 'check' ? botsOfCheck(evaluation, lease) : [],
    );
    return { ...progressOf(evaluation), unbuilt: unbuilt.length };
  }

  async cancel(id: string): Promise<Evaluation> {
    const { store, queue } = this.context;
    await halt(store, queue, id);
    const evaluation = await this.read(id);
    if (lacksLastWord(evaluation)) await refreshSummary(store, evaluation);
    const successor = await findSuccessor(store, await reload(store, evaluation));
    if (successor) await this.cancel(successor.id);
    return this.get(id);
  }

  /** Also takes over one that is marked as running, whose process may have been killed. */
  async resume(id: string, request: ResumeRequest): Promise<Evaluation> {
    const { queue, kinds } = this.context;
    await queue.workers();
    await kinds.change(this.context.store, id, async (store, evaluation) => {
      const { status, error } = evaluation;
      if (status === 'finished' && evaluation.setAside.length === 0) return;
      if (status === 'rejected')
        throw new InputError(`evaluation ${id} cannot be played: ${error ?? ''}`, 'conflict');
      const obstacle =
        whyUnresumable(evaluation) ?? (await whyRefereeGone(store, evaluation.spec.conditions));
      if (obstacle) throw new InputError(`evaluation ${id} cannot go on: ${obstacle}`, 'conflict');
      await reopen(store, this.context, evaluation, request);
    });
    const successor = await findSuccessor(this.context.store, await this.read(id));
    if (successor) await this.resume(successor.id, request);
    await wakeScheduler(queue);
    return this.get(id);
  }

  async delete(id: string): Promise<void> {
    const { spec } = await this.context.store.evaluations.get(id);
    if (spec.kind === 'ladder') {
      throw new InputError(
        `evaluation ${id} holds all results of the ladder "${spec.name}", and goes only with it: see /ladders/${spec.name}, or "ludus ladder delete ${spec.name}"`,
        'conflict',
      );
    }
    await this.discard(id);
  }

  /** Of any kind, with its results and replays. */
  async discard(id: string): Promise<void> {
    const { store, queue } = this.context;
    await halt(store, queue, id);
    await store.withEvaluation(id, (store, { number }) => store.evaluations.delete(number));
  }

  private async read(id: string) {
    const { store, kinds } = this.context;
    const row = await store.evaluations.findWithSummary(id);
    if (!row) throw noEvaluation(id);
    return kinds.open(store, row);
  }
}
