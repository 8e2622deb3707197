import {
  Claim,
  Job,
  Report,
  ServiceError,
  Signal,
  groupBy,
  isUnknownAuthority,
  messageOf,
  type Logger,
  type Ticket,
  type WorkerInfo,
} from '@ludus/contracts';
import {
  Queue as BullQueue,
  Worker as BullWorker,
  type Job as BullJob,
  type JobType,
  type JobsOptions,
  type WorkerOptions,
} from 'bullmq';
import { Redis } from 'ioredis';
import {
  JOB_CONSUMER_OPTIONS,
  RECONNECTING,
  REPORT_QUEUE,
  SHARED_PREFIX,
  consumerConnection,
  jobQueueName,
} from './bull-settings.ts';
import {
  PRESENCE_MS,
  REPORTS_AT_ONCE,
  jobId,
  type Consumer,
  type Depths,
  type Queue,
  type Trace,
} from './queue.ts';
import { RedisPresence } from './redis-presence.ts';
import { describeRedis, parseRedisUrl } from './redis-url.ts';
import { ReportIntake } from './report-intake.ts';
import { checkEviction, requirePrimary } from './server-checks.ts';
import { RedisThroughput } from './throughput.ts';

const TIMEOUT_MS = 5000;
const FORGET: JobsOptions = { removeOnComplete: true, removeOnFail: true };
/** Half a minute of retries rides out a restart of the database; after that the batch is played again. */
const REPORT_RETRIES: JobsOptions = { attempts: 7, backoff: { type: 'exponential', delay: 500 } };
/** For the claims of dead workers whose evaluations no longer run. */
const CLAIM_SECONDS = 86_400;

export class RedisQueue implements Queue {
  readonly throughput: RedisThroughput;
  private readonly queues = new Map<string, BullQueue>();
  private readonly listeners = new Set<(signal: Signal) => void>();
  private readonly changeListeners = new Set<() => void>();
  private readonly redis: Redis;
  private readonly subscriber: Redis;
  private readonly presence: RedisPresence;
  /** A subscriber sends nothing, and so would not notice that its server is gone. */
  private readonly pulse = setInterval(() => {
    this.subscriber.ping().catch(() => undefined);
  }, PRESENCE_MS).unref();
  private lastError: unknown;

  private constructor(
    private readonly url: string,
    private readonly logger: Logger,
    private readonly prefix: string,
  ) {
    // While Redis is away, commands fail at once instead of piling up.
    const options = { lazyConnect: true, enableOfflineQueue: false, maxRetriesPerRequest: 0 };
    this.redis = new Redis({
      ...parseRedisUrl(url),
      ...options,
      ...RECONNECTING,
      connectTimeout: TIMEOUT_MS,
      commandTimeout: TIMEOUT_MS,
    });
    this.subscriber = this.redis.duplicate();
    this.presence = new RedisPresence(this.redis, prefix);
    this.throughput = new RedisThroughput(this.redis, `${prefix}:throughput`, (work) =>
      this.reach(work),
    );
    // Whoever sends the next command reports it.
    for (const client of [this.redis, this.subscriber])
      client.on('error', (error) => (this.lastError = error));
    this.subscriber.on('ready', () => this.subscribeToChanges());
    this.subscriber.on('message', (channel: string, text: string) => {
      if (channel === this.channel('changes')) {
        for (const listener of this.changeListeners) listener();
        return;
      }
      const signal = Signal.safeParse(JSON.parse(text)).data;
      if (signal) for (const listener of this.listeners) listener(signal);
    });
  }

  /** With a prefix other than the shared one, the queues are private and are removed on closing. */
  static async open(url: string, logger: Logger, prefix = SHARED_PREFIX): Promise<RedisQueue> {
    const queue = new RedisQueue(url, logger, prefix);
    try {
      await queue.redis.connect();
      const info = await queue.redis.info();
      requirePrimary(info);
      // Where there is no such database, ioredis would carry on in database 0, which may be another cluster's.
      if (queue.redis.options.db) await queue.redis.select(queue.redis.options.db);
      checkEviction(info, logger);
      await queue.subscriber.connect();
      await queue.subscriber.subscribe(queue.channel('signals'));
      await queue.named(REPORT_QUEUE);
      return queue;
    } catch (error) {
      queue.disconnect();
      throw queue.failure(queue.lastError ?? error);
    }
  }

  addJobs(jobs: readonly Job[]): Promise<void> {
    return this.reach(async () => {
      for (const [lane, own] of groupBy(jobs, (job) => job.lane)) {
        const entries = own.map((data) => ({
          name: data.kind,
          data,
          opts: { ...FORGET, jobId: jobId(data.ticket) },
        }));
        await this.redis.sadd(this.lanesKey, lane);
        await (await this.named(jobQueueName(lane))).addBulk(entries);
      }
    });
  }

  removeJobs(lane: string, tickets: readonly Ticket[]): Promise<void> {
    return this.reach(async () => {
      const queue = await this.named(jobQueueName(lane));
      // BullMQ spares a job for as long as it is locked, which a dead worker's soon is not.
      await Promise.all(tickets.map((ticket) => queue.remove(jobId(ticket))));
    });
  }

  trace(lane: string, tickets: readonly Ticket[]): Promise<Trace[]> {
    return this.reach(async () => {
      const idsIn = async (name: string, ...states: JobType[]) =>
        new Set(await (await this.named(name)).getRanges(states, 0, -1));
      // In the order in which an attempt moves: it is taken, its report is added, its claim is dropped, and its job is let go.
      const waiting = await idsIn(jobQueueName(lane), 'waiting');
      const active = await idsIn(jobQueueName(lane), 'active');
      const claims = await this.redis.mget(tickets.map((ticket) => this.claimKey(ticket)));
      const reported = await idsIn(REPORT_QUEUE, 'waiting', 'active', 'delayed');
      return tickets.map(jobId).map((id, index) => {
        const text = claims[index];
        const claim = text ? Claim.safeParse(JSON.parse(text)).data : undefined;
        const ofJob = active.has(id) ? 'active' : waiting.has(id) ? 'waiting' : 'gone';
        return { state: reported.has(id) ? 'reported' : ofJob, claim };
      });
    });
  }

  claim(ticket: Ticket, claim: Claim | undefined): Promise<void> {
    return this.reach(async () => {
      const key = this.claimKey(ticket);
      await (claim
        ? this.redis.set(key, JSON.stringify(claim), 'EX', CLAIM_SECONDS)
        : this.redis.del(key));
    });
  }

  consumeJobs(lane: string, concurrency: number, handle: (job: Job) => Promise<void>): Consumer {
    const options = { ...JOB_CONSUMER_OPTIONS, concurrency };
    return this.consume(jobQueueName(lane), options, ({ data }) => handle(Job.parse(data)));
  }

  addReport(report: Report): Promise<void> {
    return this.reach(async () => {
      const reports = await this.named(REPORT_QUEUE);
      await reports.add(report.kind, report, {
        ...FORGET,
        ...REPORT_RETRIES,
        jobId: jobId(report.ticket),
      });
    });
  }

  consumeReports(handle: (report: Report) => Promise<void>): Consumer {
    const options = { ...JOB_CONSUMER_OPTIONS, maxStalledCount: 3, concurrency: REPORTS_AT_ONCE };
    const intake = new ReportIntake();
    const store = async (job: BullJob) => {
      try {
        await handle(Report.parse(job.data));
      } finally {
        intake.release(job);
      }
    };
    return this.consume(REPORT_QUEUE, options, store, (worker) => intake.watch(worker));
  }

  signal(signal: Signal): Promise<void> {
    return this.reach(async () => {
      await this.redis.publish(this.channel('signals'), JSON.stringify(signal));
    });
  }

  onSignal(listener: (signal: Signal) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  tellOfChange(): Promise<void> {
    return this.reach(async () => {
      await this.redis.publish(this.channel('changes'), '');
    });
  }

  onChange(listener: () => void): () => void {
    this.changeListeners.add(listener);
    this.subscribeToChanges();
    return () => this.changeListeners.delete(listener);
  }

  announce(worker: WorkerInfo, held: readonly Ticket[] = []): Promise<void> {
    return this.reach(() => this.presence.announce(worker, held));
  }

  withdraw(workerName: string): Promise<void> {
    return this.reach(() => this.presence.withdraw(workerName));
  }

  heldJobs(): Promise<Ticket[]> {
    return this.reach(() => this.presence.heldJobs());
  }

  workers(): Promise<WorkerInfo[]> {
    return this.reach(() => this.presence.workers());
  }

  depths(): Promise<Depths> {
    return this.reach(async () => {
      const lanes = await this.redis.smembers(this.lanesKey);
      const count = async (names: string[], ...states: JobType[]) => {
        const counts = await Promise.all(
          names.map(async (name) => (await this.named(name)).getJobCountByTypes(...states)),
        );
        return counts.reduce((sum, each) => sum + each, 0);
      };
      const jobQueues = lanes.map(jobQueueName);
      return {
        waitingJobs: await count(jobQueues, 'waiting'),
        activeJobs: await count(jobQueues, 'active'),
        reports: await count([REPORT_QUEUE], 'waiting', 'active', 'delayed'),
      };
    });
  }

  async close(): Promise<void> {
    const queues = [...this.queues.values()];
    if (this.prefix !== SHARED_PREFIX)
      await Promise.allSettled([
        this.redis.del(this.throughput.key, this.lanesKey),
        ...queues.map((queue) => queue.obliterate({ force: true })),
      ]);
    await Promise.all(queues.map((queue) => queue.close()));
    this.disconnect();
  }

  /** Channels are shared by all of a server's databases, unlike keys. */
  private channel(name: 'signals' | 'changes'): string {
    return `${this.prefix}:${this.redis.options.db ?? 0}:${name}`;
  }

  /** If Redis is away, this is done again once it is back. */
  private subscribeToChanges(): void {
    if (this.changeListeners.size > 0)
      this.subscriber.subscribe(this.channel('changes')).catch(() => undefined);
  }

  /** Every lane that has had a job, since jobs may outstay its workers. */
  private get lanesKey(): string {
    return `${this.prefix}:lanes`;
  }

  private claimKey(ticket: Ticket): string {
    return `${this.prefix}:claims:${jobId(ticket)}`;
  }

  /**
   * BullMQ greets the server once for each queue. It would wait out an outage to do so, and a queue
   * whose greeting failed is of no use ever after.
   */
  private async named(name: string): Promise<BullQueue> {
    let queue = this.queues.get(name);
    if (!queue) {
      if (this.redis.status !== 'ready') throw new Error('the connection was lost');
      queue = new BullQueue(name, {
        connection: this.redis,
        prefix: this.prefix,
        streams: { events: { maxLen: 100 } },
      });
      queue.on('error', (error) => (this.lastError = error));
      this.queues.set(name, queue);
    }
    try {
      await queue.waitUntilReady();
      return queue;
    } catch (error) {
      if (this.queues.get(name) === queue) this.queues.delete(name);
      await queue.close();
      throw error;
    }
  }

  private consume(
    name: string,
    options: Partial<WorkerOptions>,
    handle: (job: BullJob) => Promise<void>,
    watch?: (worker: BullWorker) => void,
  ): Consumer {
    // So that closing a private queue finds the keys that its consumer leaves.
    this.named(name).catch(() => undefined);
    const connection = consumerConnection(this.url);
    const worker = new BullWorker(name, (job) => handle(job), {
      ...options,
      connection,
      prefix: this.prefix,
    });
    watch?.(worker);
    worker.on('error', (error) => (this.lastError = error));
    worker.on('failed', (job, err) => {
      this.logger.error({ err, job: job?.id }, 'a job failed');
    });
    // A graceful close needs Redis, and would wait for it for ever.
    return { close: () => worker.close(this.redis.status !== 'ready') };
  }

  private disconnect(): void {
    clearInterval(this.pulse);
    this.redis.disconnect();
    this.subscriber.disconnect();
  }

  private failure(cause: unknown): ServiceError {
    const advice = isUnknownAuthority(cause)
      ? "; name the file of its authority's certificate in NODE_EXTRA_CA_CERTS"
      : '';
    return new ServiceError(
      `cannot use Redis at ${describeRedis(this.url)}: ${messageOf(cause)}${advice}`,
    );
  }

  private async reach<Value>(work: () => Promise<Value>): Promise<Value> {
    try {
      return await work();
    } catch (error) {
      throw this.failure(
        this.redis.status === 'ready' ? error : (this.lastError ?? 'the connection was lost'),
      );
    }
  }
}
