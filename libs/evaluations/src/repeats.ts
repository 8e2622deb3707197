// A worker plays one stored match again, for the logs or the replay that were not kept. The scheduler issues
// the job, which has no lease: one that is lost is said to have failed, and its caller may ask again.

import {
  InputError,
  MatchResult,
  conditionsOf,
  conditionsOfRepeat,
  enforceQuota,
  requireSeed,
  toPlayedRepeat,
  unmetNeeds,
  whyUnrepeatable,
  type Match,
  type Quotas,
  type Repeat,
  type Report,
  type Ticket,
} from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import type { Store, StoredRepeat } from '@ludus/store';
import { randomUUID } from 'node:crypto';
import { requireEvaluation } from './evaluations.ts';
import { Matches, parseReplayFile } from './matches.ts';
import { enforceSlotTime } from './members/member.ts';
import { ableToRun, fitFor, lanesOf } from './scheduling/lanes.ts';
import { ADMINS, widthOf } from './scheduling/sharing/bids.ts';

const HOUR_MS = 3_600_000;
const KEPT_FILES = 50;
/** Stands in a ticket for the evaluation, whose ids have no underscore. */
export const REPEATS = '_repeat';

export const isRepeat = ({ evaluation }: Ticket) => evaluation === REPEATS;
export const ticketOfRepeat = ({ id, attempt }: StoredRepeat): Ticket => ({
  evaluation: REPEATS,
  lease: id,
  attempt,
});
export const failure = (outcome: string) => ({ status: 'failed', outcome, file: null }) as const;

export async function recordRepeat(store: Store, report: Report): Promise<void> {
  const id = report.ticket.lease;
  if (report.kind === 'played') {
    const outcome = JSON.stringify(report.results[0]);
    const file = Buffer.from(report.replays, 'base64');
    await store.repeats.settle(id, { status: 'played', outcome, file });
    return store.repeats.keepNewestFiles(KEPT_FILES);
  }
  // Anyone may read this, and a worker's own words can quote a bot's source.
  const why = report.kind === 'failed' ? "it failed; see that worker's log" : 'the game broke';
  await store.repeats.settle(id, failure(`on the worker ${report.worker}, ${why}`));
}

export async function loadRepeatedMatch(store: Store, match: Match, fromTurn: number) {
  const evaluation = await requireEvaluation(store, match.evaluation);
  const { spec } = evaluation;
  const conditions = conditionsOfRepeat(conditionsOf(spec, match.pairing), fromTurn);
  const bots = match.seats.flatMap(({ bot, parameters }) =>
    spec.entrants.flatMap((entrant) => (entrant.name === bot ? { ...entrant, parameters } : [])),
  );
  const gone = whyUnrepeatable(bots);
  if (gone) throw new InputError(`the match cannot be played again: ${gone}`, 'conflict');
  return { evaluation, conditions, bots, seed: requireSeed(match, spec) };
}

export class Repeats {
  private readonly matches: Matches;

  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly quotas: Quotas,
  ) {
    this.matches = new Matches(store);
  }

  /** Queues it on the account of `caller`, unless it is waiting or played already. */
  async request(match: Match, fromTurn: number, caller: string | undefined): Promise<Repeat> {
    await this.store.repeats.deleteBefore(Date.now() - HOUR_MS);
    const earlier = await this.look(match, fromTurn);
    if (earlier && earlier.status !== 'failed') return earlier;
    if (caller !== undefined) await this.enforceQuotas(caller);

    const { evaluation, conditions, bots } = await loadRepeatedMatch(this.store, match, fromTurn);
    const workers = await this.queue.workers();
    const [lane] = ableToRun(fitFor(lanesOf(workers), { kind: 'list', conditions }), bots);
    if (!lane) {
      const why = unmetNeeds(workers, bots, conditions) ?? 'no worker can play it';
      throw new InputError(`the match cannot be played again now: ${why}`, 'conflict');
    }
    await this.store.repeats.add({
      ...{ id: randomUUID(), evaluation: evaluation.number, fromTurn },
      ...{ matchId: match.id, caller: caller ?? ADMINS, lane: lane.name },
      ...{ requestedAt: Date.now(), status: 'waiting', outcome: '' },
      ...{ attempt: 0, issued: 0, issuedAt: 0, deadline: 0, history: null },
      slots: widthOf(caller ?? ADMINS, evaluation.spec),
    });
    // It is stored, and the scheduler's next tick finds it in any case.
    await this.queue.signal({ kind: 'changed' }).catch(() => undefined);
    return { status: 'waiting' };
  }

  /** Nothing if none was asked for, or it is no longer kept. */
  async look(match: Match, fromTurn: number): Promise<Repeat | undefined> {
    const { repeats } = this.store;
    const repeat = await repeats.latest(match.id, fromTurn);
    if (repeat?.status === 'waiting') return { status: 'waiting' };
    if (repeat?.status === 'failed') return { status: 'failed', error: repeat.outcome };
    const file = repeat && (await repeats.readFile(repeat.id));
    const replay = file && (await parseReplayFile(file, 0));
    if (!replay) return undefined;
    const stored = { match, replay: await this.matches.findReplay(match.id) };
    return toPlayedRepeat(stored, fromTurn, MatchResult.parse(JSON.parse(repeat.outcome)), replay);
  }

  private async enforceQuotas(caller: string): Promise<void> {
    const asked = await this.store.repeats.askedBy(caller);
    const waiting = asked.filter(({ status }) => status === 'waiting');
    enforceQuota(this.quotas, 'repeatsAtOnce', waiting.length + 1);
    enforceQuota(this.quotas, 'repeatsAnHour', asked.length + 1);
    await enforceSlotTime(this.store, this.quotas, caller);
  }
}
