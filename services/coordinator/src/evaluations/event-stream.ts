// However many watch an evaluation, one loop reads its progress. Each watcher is shown that through their own eyes.

import { quotaError, type EvaluationProgress } from '@ludus/contracts';
import { Callers, type CallerApi } from '@ludus/ludus/access';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { accountOf, apiOf, isTrusted } from '../access/admission.ts';
import { onEnd } from '../http/connections.ts';
import { Ledger } from '../http/ledger.ts';
import { stopCounting } from '../http/open-requests.ts';
import { SETUP, type CoordinatorSetup } from '../setup.ts';

const POLL_MS = 300;
const POLLS_PER_TOKEN_CHECK = 6;
/** A proxy closes a stream that is silent for long. */
const POLLS_PER_HEARTBEAT = 50;

/** An EventSource sends it back as `Last-Event-ID` when it connects again, as it does whenever a stream ends. */
const eventId = ({ status, played }: EvaluationProgress) => `${status}-${played}`;

class Watcher {
  /** It asks for nothing while its client is behind, and then gets the latest. */
  readonly stream = new Readable({ highWaterMark: 0, read: () => (this.isBehind = false) })
    // Fastify answers for an error, but only once it has been given the stream.
    .on('error', () => undefined);
  private isBehind = false;
  private seen = '';
  private sent = '';
  private readonly api: CallerApi;
  /** Its Authorization header, unless it is a visitor. */
  readonly token: string | undefined;

  constructor(request: FastifyRequest) {
    this.api = apiOf(request);
    this.token = this.api.identity.role === 'visitor' ? undefined : request.headers.authorization;
  }

  /** `text` is the progress as JSON, which tells whether it has changed. */
  async tell(progress: EvaluationProgress, text: string, isHeartbeat = false): Promise<void> {
    if (this.isBehind && progress.status === 'running') return;
    const data =
      text === this.seen
        ? this.sent
        : JSON.stringify(await this.api.evaluations.showProgress(progress));
    if (data !== this.sent)
      this.send(`id: ${eventId(progress)}\nevent: progress\ndata: ${data}\n\n`);
    else if (isHeartbeat) this.send(':\n\n');
    [this.seen, this.sent] = [text, data];
  }

  private send(event: string): void {
    this.isBehind = true;
    this.stream.push(event);
  }
}

/** Server-sent events: an evaluation's progress whenever it changes, until it stops or the token is revoked. */
@Injectable()
export class EventStreams {
  private readonly watchers = new Map<string, Set<Watcher>>();
  private readonly ledger: Ledger;

  constructor(
    private readonly callers: Callers,
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
  ) {
    const total = setup.quotas.eventStreams;
    this.ledger = new Ledger({ total, each: total / 10 });
  }

  /** Nothing, for a client that has had the last event already. */
  async open(id: string, request: FastifyRequest): Promise<Readable | undefined> {
    const watcher = new Watcher(request);
    // Before the status line is sent, so that an unknown evaluation is still an error.
    const progress = await this.callers.readProgress(id);
    const hasStopped = progress.status !== 'running';
    if (hasStopped && request.headers['last-event-id'] === eventId(progress)) return undefined;
    await watcher.tell(progress, JSON.stringify(progress));
    if (hasStopped) {
      watcher.stream.push(null);
      return watcher.stream;
    }
    this.count(request);
    const known = this.watchers.get(id);
    const watchers = (known ?? new Set<Watcher>()).add(watcher);
    onEnd(request.raw, () => watchers.delete(watcher));
    if (!known) void this.follow(id, watchers);
    return watcher.stream;
  }

  private count(request: FastifyRequest): void {
    if (isTrusted(request)) return;
    const holding = this.ledger.open(accountOf(request), 1, () => request.raw.socket.destroy());
    if (!holding) throw quotaError(this.setup.quotas, 'eventStreams');
    onEnd(request.raw, holding.release);
    stopCounting(request);
  }

  private async follow(id: string, watchers: Set<Watcher>): Promise<void> {
    this.watchers.set(id, watchers);
    try {
      for (let polls = 1, isRunning = true; isRunning && watchers.size > 0; polls++) {
        await sleep(POLL_MS);
        if (polls % POLLS_PER_TOKEN_CHECK === 0) await this.endRevoked(watchers);
        const progress = await this.callers.readProgress(id);
        const text = JSON.stringify(progress);
        for (const watcher of watchers)
          await watcher.tell(progress, text, polls % POLLS_PER_HEARTBEAT === 0);
        isRunning = progress.status === 'running';
      }
      for (const { stream } of watchers) stream.push(null);
    } catch (error) {
      for (const { stream } of watchers) stream.destroy(error as Error);
    } finally {
      this.watchers.delete(id);
    }
  }

  private async endRevoked(watchers: Set<Watcher>): Promise<void> {
    for (const token of new Set([...watchers].map((watcher) => watcher.token))) {
      if (token === undefined) continue;
      if ((await this.callers.identify(token)).identity.role !== 'visitor') continue;
      for (const watcher of [...watchers].filter((each) => each.token === token)) {
        watchers.delete(watcher);
        watcher.stream.push(null);
      }
    }
  }
}
