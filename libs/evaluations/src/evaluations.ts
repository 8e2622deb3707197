import {
  InputError,
  enforceQuota,
  whyUnresumable,
  type CompareRequest,
  type Evaluation,
  type EvaluationListing,
  type EvaluationProgress,
  type EvaluationRequest,
  type EvaluationSpec,
  type JudgeRequest,
  type ListRequest,
  type Page,
  type PageQuery,
  type Quotas,
  type ResumeRequest,
  type TuneRequest,
} from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import { gameFor } from '@ludus/runners';
import { BUILD_ONLY, type Store, type StoredEvaluation } from '@ludus/store';
import { hash } from 'node:crypto';
import type { Member } from './members/member.ts';
import { withBuiltins, type BotRegistry } from './bots/registry.ts';
import { dropUnplayable } from './bots/unplayable.ts';
import { Evidence } from './kinds/comparison/evidence.ts';
import { planComparison } from './kinds/comparison/plan.ts';
import { requireGame, resolveConditions } from './games/conditions.ts';
import { halt } from './scheduling/halt.ts';
import { takeBack } from './scheduling/recovery/set-aside.ts';
import { planJudging } from './kinds/judging/plan.ts';
import { takeList } from './kinds/list/intake.ts';
import { storePlan, type Plan } from './plan.ts';
import { planRoundRobin } from './kinds/tournament/round-robin.ts';
import { chooseSeeds, hasMembersBots } from './seeds.ts';
import { refreshSummary } from './summary.ts';
import { planTuning } from './kinds/tuning/plan.ts';
import { loadClosing } from './kinds/tuning/steering.ts';

const cancelAtFor = ({ maxTimeMs }: ResumeRequest) =>
  maxTimeMs === undefined ? null : Date.now() + maxTimeMs;

function progressOf(row: StoredEvaluation): EvaluationProgress {
  const { id, game, status, error, played, reused, planned, spec, state } = row;
  const createdAt = new Date(row.createdAt).toISOString();
  const owner = row.owner !== null && { owner: row.owner };
  const test = spec.kind === 'compare' && { test: new Evidence(spec, state).progress };
  const waiting = status === 'running' ? row.waiting : null;
  const counts = { played, reused, planned };
  return { id, game, status, error, ...counts, ...test, waiting, ...owner, createdAt };
}

export const listingOf = (row: StoredEvaluation): EvaluationListing => ({
  ...progressOf(row),
  kind: row.requestHash === BUILD_ONLY ? 'build' : row.spec.kind,
  bots: row.spec.entrants.map(({ name }) => name),
  ...(row.spec.kind === 'ladder' && { ladder: row.spec.name }),
});

function found<Row>(id: string, row: Row | undefined): Row {
  if (row === undefined) throw new InputError(`there is no evaluation "${id}"`, 'not-found');
  return row;
}

export async function requireEvaluation(store: Store, id: string): Promise<StoredEvaluation> {
  return found(id, await store.evaluations.find('id', id));
}

/** The life of an evaluation, as its owner sees it. */
export class Evaluations {
  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly bots: BotRegistry,
    private readonly quotas: Quotas,
    private readonly member?: Member,
  ) {}

  async submit(request: EvaluationRequest, idempotencyKey?: string): Promise<Evaluation> {
    const game = requireGame(request.game);
    const wanted = withBuiltins(game, request.bots);
    enforceQuota(this.quotas, 'bots', wanted.length);
    const entrants = await this.bots.resolveEntrants(game, wanted);
    const conditions = resolveConditions(request, entrants);
    const plan = planRoundRobin(wanted.length, request.matches, this.quotas, {
      allowed: game.rules.seats,
      wanted: request.seats,
      entrants,
    });
    const graded = !this.member && (await hasMembersBots(this.store, game.rules.name, entrants));
    const spec: EvaluationSpec = {
      kind: 'tournament',
      ...chooseSeeds(request.seed, game, { graded }),
      conditions,
      entrants,
      seats: plan.seats,
      fresh: request.fresh,
    };
    return this.start({ ...plan, spec }, request, idempotencyKey);
  }

  async compare(request: CompareRequest, idempotencyKey?: string): Promise<Evaluation> {
    return this.start(
      await planComparison(request, this.store, this.bots, this.quotas),
      request,
      idempotencyKey,
    );
  }

  async tune(request: TuneRequest, idempotencyKey?: string): Promise<Evaluation> {
    return this.start(await planTuning(request, this.bots, this.quotas), request, idempotencyKey);
  }

  async judge(request: JudgeRequest, idempotencyKey?: string): Promise<Evaluation> {
    return this.start(await planJudging(request, this.bots, this.quotas), request, idempotencyKey);
  }

  submitList(
    request: ListRequest,
    ndjson: AsyncIterable<Uint8Array>,
    idempotencyKey?: string,
  ): Promise<Evaluation> {
    const { bots: registry, quotas, member } = this;
    return takeList(request, ndjson, { registry, quotas, member }, (plan, lines) =>
      this.start(plan, { ...request, lines }, idempotencyKey),
    );
  }

  async list(query: PageQuery): Promise<Page<EvaluationListing>> {
    const { items, next } = await this.store.evaluations.list(query);
    return { items: items.map(listingOf), next };
  }

  async get(id: string): Promise<Evaluation> {
    let row = found(id, await this.store.evaluations.findWithSummary(id));
    const lacksDigest = row.summary.digest === null && row.spec.kind !== 'ladder';
    if (row.status !== 'running' && (lacksDigest || row.stale)) {
      // It has only just stopped, and whoever asks wants its last word.
      await refreshSummary(this.store, row);
      row = found(id, await this.store.evaluations.findWithSummary(id));
    }
    return { ...progressOf(row), spec: row.spec, summary: row.summary };
  }

  async progress(id: string): Promise<EvaluationProgress> {
    const row = await requireEvaluation(this.store, id);
    if (row.spec.kind !== 'judge' || row.played > 0) return progressOf(row);
    const checks = (await this.store.leases.all(row.number)).filter(
      ({ pairing }) => pairing === null,
    );
    return { ...progressOf(row), unbuilt: checks.reduce((sum, { samples }) => sum + samples, 0) };
  }

  async cancel(id: string): Promise<Evaluation> {
    await halt(this.store, this.queue, id, 'cancelled');
    const closing = await loadClosing(this.store, id);
    if (closing) await this.cancel(closing.id);
    return this.get(id);
  }

  /** Also takes over one that is marked as running, whose process may have been killed. */
  async resume(id: string, request: ResumeRequest): Promise<Evaluation> {
    await this.queue.workers();
    await this.store.withEvaluation(id, async (store, evaluation) => {
      const { number, status, error, spec, planned, played } = evaluation;
      if (status === 'finished' && evaluation.setAside.length === 0) return;
      if (status === 'rejected')
        throw new InputError(`evaluation ${id} cannot be played: ${error ?? ''}`, 'conflict');
      const obstacle = whyUnresumable(evaluation);
      if (obstacle) throw new InputError(`evaluation ${id} cannot go on: ${obstacle}`, 'conflict');
      // A user's game is stored with its evaluations, so only a bundled one's rules can be gone.
      if (!spec.conditions.gameHash) gameFor(spec.conditions);
      if (status !== 'running') {
        await this.member?.makeRoom(store, spec, planned - played);
        await store.leases.recall(number);
      }
      await takeBack(store, evaluation);
      await dropUnplayable(store, await requireEvaluation(store, id));
      await store.evaluations.update(number, {
        status: 'running',
        error: null,
        cancelAt: cancelAtFor(request),
      });
    });
    const closing = await loadClosing(this.store, id);
    if (closing) await this.resume(closing.id, request);
    return this.wakeScheduler(id);
  }

  async delete(id: string): Promise<void> {
    const { spec } = await requireEvaluation(this.store, id);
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
    await halt(this.store, this.queue, id, 'cancelled');
    await this.store.withEvaluation(id, (store, { number }) => store.evaluations.delete(number));
  }

  /** A repeat of the idempotency key must have the same `request`. */
  async start(
    plan: Plan,
    request: ResumeRequest & Record<string, unknown>,
    idempotencyKey: string | undefined,
  ): Promise<Evaluation> {
    // Better to refuse now than to accept work that cannot start.
    await this.queue.workers();

    const requestHash = hash('sha256', JSON.stringify(request));
    const { member } = this;
    const key = idempotencyKey && member ? member.ownKey(idempotencyKey) : idempotencyKey;
    const submission = {
      cancelAt: cancelAtFor(request),
      idempotencyKey: key ?? null,
      requestHash,
      owner: member?.name ?? null,
    };
    const id = await this.store.transaction(async (store) => {
      await member?.makeRoom(store, plan.spec, plan.matches, key);
      return storePlan(store, plan, submission);
    });
    if (id !== undefined) return this.wakeScheduler(id);
    const earlier = await this.store.evaluations.find('idempotencyKey', key ?? '');
    if (earlier?.requestHash === requestHash) return this.wakeScheduler(earlier.id);
    throw new InputError('this Idempotency-Key was used for another request', 'conflict');
  }

  private async wakeScheduler(id: string): Promise<Evaluation> {
    // The evaluation is stored, and the scheduler's next tick finds it in any case.
    await this.queue.signal({ kind: 'changed' }).catch(() => undefined);
    return this.get(id);
  }
}
