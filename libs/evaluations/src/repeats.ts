import {
  InputError,
  MatchResult,
  enforceQuota,
  requireSeed,
  toPlayedRepeat,
  unmetNeeds,
  whyUnrepeatable,
  whyUnseeded,
  type Match,
  type Repeat,
} from '@ludus/contracts';
import { ADMINS, ableToRun, fitFor, lanesOf, wakeScheduler } from '@ludus/scheduling';
import type { Store } from '@ludus/store';
import { randomUUID } from 'node:crypto';
import { whyRefereeGone } from './games/referee-bots.ts';
import type { Context } from './context.ts';
import { Matches, parseReplayFile } from './matches.ts';
import { widthOf } from './members/caps.ts';
import { enforceSlotTime } from './members/member.ts';

const HOUR_MS = 3_600_000;

/** A worker plays one stored match again, for the logs or the replay that were not kept. */
export class Repeats {
  private readonly store: Store;

  constructor(private readonly context: Context) {
    this.store = context.store;
  }

  /** Queues it on the account of `caller`, unless it is waiting or played already. */
  async request(match: Match, fromTurn: number, caller: string | undefined): Promise<Repeat> {
    await this.store.repeats.deleteBefore(Date.now() - HOUR_MS);
    const earlier = await this.look(match, fromTurn);
    if (earlier && earlier.status !== 'failed') return earlier;
    if (caller !== undefined) await this.enforceQuotas(caller);

    const { queue, kinds } = this.context;
    const { number, kind, spec } = await kinds.get(this.store, match.evaluation);
    const bots = spec.entrants.filter(({ name }) => match.seats.some(({ bot }) => bot === name));
    const obstacle =
      whyUnseeded(spec.conditions) ??
      whyUnrepeatable(bots) ??
      (await whyRefereeGone(this.store, spec.conditions));
    if (obstacle) throw new InputError(`the match cannot be played again: ${obstacle}`, 'conflict');
    requireSeed(match, spec);
    const workers = await queue.workers();
    const [lane] = ableToRun(fitFor(lanesOf(workers), spec), bots);
    if (!lane) {
      const why = unmetNeeds(workers, bots, spec.conditions) ?? 'no worker can play it';
      throw new InputError(`the match cannot be played again now: ${why}`, 'conflict');
    }
    await this.store.repeats.add({
      id: randomUUID(),
      evaluation: number,
      fromTurn,
      matchId: match.id,
      caller: caller ?? ADMINS,
      lane: lane.name,
      requestedAt: Date.now(),
      status: 'waiting',
      outcome: '',
      attempt: 0,
      issued: 0,
      issuedAt: 0,
      deadline: 0,
      history: null,
      slots: caller === undefined ? 1 : widthOf(spec, kind.footprintOf(spec)),
    });
    await wakeScheduler(queue);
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
    const stored = { match, replay: await new Matches(this.context).findReplay(match.id) };
    return toPlayedRepeat(stored, fromTurn, MatchResult.parse(JSON.parse(repeat.outcome)), replay);
  }

  private async enforceQuotas(caller: string): Promise<void> {
    const asked = await this.store.repeats.askedBy(caller);
    const waiting = asked.filter(({ status }) => status === 'waiting');
    enforceQuota(this.context.quotas, 'repeatsAtOnce', waiting.length + 1);
    enforceQuota(this.context.quotas, 'repeatsAnHour', asked.length + 1);
    await enforceSlotTime(this.store, this.context.quotas, caller);
  }
}
