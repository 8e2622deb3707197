// A worker plays one stored match again, for the logs or the replay that were not kept. The job has no lease:
// one that is lost is said to have failed, and its caller may ask again.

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
import { parseReplayFile } from '@ludus/runners';
import type { Store, StoredRepeat } from '@ludus/store';
import { randomUUID } from 'node:crypto';
import { requireEvaluation } from './evaluations.ts';
import { ableToRun, fitFor, lanesOf } from './lanes.ts';
import { Matches } from './matches.ts';

const HOUR_MS = 3_600_000;
/** Its row is written before its job is queued. */
const QUEUEING_MS = 5000;
const KEPT_FILES = 50;
/** Stands in a ticket for the evaluation, whose ids have no underscore. */
const REPEATS = '_repeat';

export const isRepeat = ({ evaluation }: Ticket) => evaluation === REPEATS;
const ticketOf = ({ id }: StoredRepeat): Ticket => ({ evaluation: REPEATS, lease: id, attempt: 1 });
const failure = (outcome: string) => ({ status: 'failed', outcome, file: null }) as const;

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

export class Repeats {
  private readonly matches: Matches;

  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly quotas: Quotas,
    private readonly exposed: boolean,
  ) {
    this.matches = new Matches(store);
  }

  /** Queues it on the account of `caller`, unless it is waiting or played already. */
  async request(match: Match, fromTurn: number, caller: string | undefined): Promise<Repeat> {
    await this.store.repeats.deleteBefore(Date.now() - HOUR_MS);
    const earlier = await this.look(match, fromTurn);
    if (earlier && earlier.status !== 'failed') return earlier;
    if (caller !== undefined) await this.enforceQuotas(caller);

    const { number, spec } = await requireEvaluation(this.store, match.evaluation);
    const conditions = conditionsOfRepeat(conditionsOf(spec, match.pairing), fromTurn);
    const bots = match.seats.flatMap(({ bot, parameters }) =>
      spec.entrants.flatMap((entrant) => (entrant.name === bot ? { ...entrant, parameters } : [])),
    );
    const gone = whyUnrepeatable(bots);
    if (gone) throw new InputError(`the match cannot be played again: ${gone}`, 'conflict');
    const workers = await this.queue.workers();
    const [lane] = ableToRun(fitFor(lanesOf(workers), { kind: 'list', conditions }), bots);
    if (!lane) {
      const why = unmetNeeds(workers, bots, conditions) ?? 'no worker can play it';
      throw new InputError(`the match cannot be played again now: ${why}`, 'conflict');
    }
    const repeat: StoredRepeat = {
      ...{ id: randomUUID(), evaluation: number, fromTurn },
      ...{ matchId: match.id, caller: caller ?? '', lane: lane.name },
      ...{ requestedAt: Date.now(), status: 'waiting', outcome: '' },
    };
    await this.store.repeats.add(repeat);
    await this.queue.addJobs([
      {
        kind: 'listed',
        ticket: ticketOf(repeat),
        runner: lane.name,
        conditions,
        bots: bots.map(({ name, hash, parameters }) => ({ name, hash, parameters })),
        exposed: this.exposed,
        runs: [{ options: match.options ?? conditions.options, seeds: [requireSeed(match, spec)] }],
      },
    ]);
    return { status: 'waiting' };
  }

  /** Nothing if none was asked for, or it is no longer kept. */
  async look(match: Match, fromTurn: number): Promise<Repeat | undefined> {
    const { repeats } = this.store;
    const found = await repeats.latest(match.id, fromTurn);
    if (found) await this.settleIfLost(found);
    const repeat = found?.status === 'waiting' ? await repeats.latest(match.id, fromTurn) : found;
    if (repeat?.status === 'waiting') return { status: 'waiting' };
    if (repeat?.status === 'failed') return { status: 'failed', error: repeat.outcome };
    const file = repeat && (await repeats.readFile(repeat.id));
    const replay = file && (await parseReplayFile(file, 0));
    if (!replay) return undefined;
    const stored = { match, replay: await this.matches.findReplay(match.id) };
    return toPlayedRepeat(stored, fromTurn, MatchResult.parse(JSON.parse(repeat.outcome)), replay);
  }

  private async enforceQuotas(caller: string): Promise<void> {
    for (const repeat of await this.store.repeats.askedBy(caller)) await this.settleIfLost(repeat);
    const asked = await this.store.repeats.askedBy(caller);
    const waiting = asked.filter(({ status }) => status === 'waiting');
    enforceQuota(this.quotas, 'repeatsAtOnce', waiting.length + 1);
    enforceQuota(this.quotas, 'repeatsAnHour', asked.length + 1);
  }

  private async settleIfLost(repeat: StoredRepeat): Promise<void> {
    if (repeat.status !== 'waiting' || Date.now() - repeat.requestedAt < QUEUEING_MS) return;
    const { queue, store } = this;
    if (!lanesOf(await queue.workers()).some(({ name }) => name === repeat.lane))
      await queue.removeJobs(repeat.lane, [ticketOf(repeat)]);
    if (!(await queue.holds(repeat.lane, ticketOf(repeat))))
      await store.repeats.settle(repeat.id, failure('its job was lost with a worker; try again'));
  }
}
