import {
  Job,
  RUNNERS,
  Report,
  ServiceError,
  Signal,
  WorkerInfo,
  messageOf,
  withoutCredentials,
  type Logger,
  type Ticket,
} from '@ludus/contracts';
import {
  Queue as BullQueue,
  Worker as BullWorker,
  type JobsOptions,
  type WorkerOptions,
} from 'bullmq';
import { Redis } from 'ioredis';
import {
  JOB_CONSUMER_OPTIONS,
  REPORT_QUEUE,
  SHARED_PREFIX,
  consumerConnection,
  jobQueueName,
} from './bull-settings.ts';
import { PRESENCE_MS, jobId, type Consumer, type Depths, type Queue } from './queue.ts';

const TIMEOUT_MS = 5000;
const FORGET: JobsOptions = { removeOnComplete: true, removeOnFail: true };
/** Half a minute of retries rides out a restart of the database; after that the batch is played again. */
const REPORT_RETRIES: JobsOptions = { attempts: 7, backoff: { type: 'exponential', delay: 500 } };
const REPORT_CONCURRENCY = 4;
const HELD_STATES = ['waiting', 'active', 'delayed'];

export class RedisQueue implements Queue {
  private readonly queues = new Map<string, BullQueue>();
  private readonly listeners = new Set<(signal: Signal) => void>();
  private readonly redis: Redis;
  private readonly subscriber: Redis;
  private lastError: unknown;

  private constructor(
    private readonly url: string,
    private readonly logger: Logger,
    private readonly prefix: string,
  ) {
    // While Redis is away, commands fail at once instead of piling up.
    const options = { lazyConnect: true, enableOfflineQueue: false, maxRetriesPerRequest: 0 };
    this.redis = new Redis(url, {
      ...options,
      connectTimeout: TIMEOUT_MS,
      commandTimeout: TIMEOUT_MS,
    });
    this.subscriber = this.redis.duplicate();
    // Whoever sends the next command reports it.
    for (const client of [this.redis, this.subscriber])
      client.on('error', (error) => (this.lastError = error));
    this.subscriber.on('message', (_channel: string, text: string) => {
      const signal = Signal.safeParse(JSON.parse(text)).data;
      if (signal) for (const listener of this.listeners) listener(signal);
    });
  }

  /** With a prefix other than the shared one, the queues are private and are removed on closing. */
  static async open(url: string, logger: Logger, prefix = SHARED_PREFIX): Promise<RedisQueue> {
    const queue = new RedisQueue(url, logger, prefix);
    try {
      await queue.redis.connect();
      await queue.subscriber.connect();
      await queue.subscriber.subscribe(queue.channel);
      await Promise.all(
        [REPORT_QUEUE, ...RUNNERS.map(jobQueueName)].map((name) =>
          queue.named(name).waitUntilReady(),
        ),
      );
      return queue;
    } catch (error) {
      queue.disconnect();
      throw queue.failure(queue.lastError ?? error);
    }
  }

  addJobs(jobs: readonly Job[]): Promise<void> {
    return this.reach(async () => {
      const add = (job: Job) =>
        this.named(jobQueueName(job.runner)).add(job.kind, job, {
          ...FORGET,
          jobId: jobId(job.ticket),
        });
      await Promise.all(jobs.map(add));
    });
  }

  removeJobs(runner: string, tickets: readonly Ticket[]): Promise<void> {
    return this.reach(async () => {
      await Promise.all(
        tickets.map((ticket) => this.named(jobQueueName(runner)).remove(jobId(ticket))),
      );
    });
  }

  holds(runner: string, ticket: Ticket): Promise<boolean> {
    return this.reach(async () => {
      // In this order, because a worker adds the report before it lets go of the job.
      for (const name of [jobQueueName(runner), REPORT_QUEUE]) {
        if (HELD_STATES.includes(await this.named(name).getJobState(jobId(ticket)))) return true;
      }
      return false;
    });
  }

  consumeJobs(runner: string, concurrency: number, handle: (job: Job) => Promise<void>): Consumer {
    return this.consume(jobQueueName(runner), { ...JOB_CONSUMER_OPTIONS, concurrency }, (data) =>
      handle(Job.parse(data)),
    );
  }

  addReport(report: Report): Promise<void> {
    return this.reach(async () => {
      await this.named(REPORT_QUEUE).add(report.kind, report, {
        ...FORGET,
        ...REPORT_RETRIES,
        jobId: jobId(report.ticket),
      });
    });
  }

  consumeReports(handle: (report: Report) => Promise<void>): Consumer {
    const options = {
      ...JOB_CONSUMER_OPTIONS,
      maxStalledCount: 3,
      concurrency: REPORT_CONCURRENCY,
    };
    return this.consume(REPORT_QUEUE, options, (data) => handle(Report.parse(data)));
  }

  signal(signal: Signal): Promise<void> {
    return this.reach(async () => {
      await this.redis.publish(this.channel, JSON.stringify(signal));
    });
  }

  onSignal(listener: (signal: Signal) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  announce(worker: WorkerInfo): Promise<void> {
    return this.reach(async () => {
      const entry = JSON.stringify({ ...worker, seenAt: await this.now() });
      await this.redis.hset(this.workersKey, worker.name, entry);
    });
  }

  withdraw(workerName: string): Promise<void> {
    return this.reach(async () => {
      await this.redis.hdel(this.workersKey, workerName);
    });
  }

  workers(): Promise<WorkerInfo[]> {
    return this.reach(async () => {
      const [texts, now] = await Promise.all([this.redis.hvals(this.workersKey), this.now()]);
      const entries = texts.map((text) => JSON.parse(text) as WorkerInfo & { seenAt: number });
      const isGone = ({ seenAt }: { seenAt: number }) => now - seenAt > PRESENCE_MS;
      await Promise.all(entries.filter(isGone).map(({ name }) => this.withdraw(name)));
      return entries.filter((entry) => !isGone(entry)).map((entry) => WorkerInfo.parse(entry));
    });
  }

  depths(): Promise<Depths> {
    return this.reach(async () => {
      const countJobs = async (state: 'waiting' | 'active') => {
        const counts = await Promise.all(
          RUNNERS.map((runner) => this.named(jobQueueName(runner)).getJobCountByTypes(state)),
        );
        return counts.reduce((sum, count) => sum + count, 0);
      };
      return {
        waitingJobs: await countJobs('waiting'),
        activeJobs: await countJobs('active'),
        reports: await this.named(REPORT_QUEUE).getJobCountByTypes('waiting', 'active', 'delayed'),
      };
    });
  }

  async close(): Promise<void> {
    const queues = [...this.queues.values()];
    if (this.prefix !== SHARED_PREFIX)
      await Promise.allSettled(queues.map((queue) => queue.obliterate({ force: true })));
    await Promise.all(queues.map((queue) => queue.close()));
    this.disconnect();
  }

  /** Channels are shared by all of a server's databases, unlike keys. */
  private get channel(): string {
    return `${this.prefix}:${this.redis.options.db ?? 0}:signals`;
  }

  private get workersKey(): string {
    return `${this.prefix}:workers`;
  }

  /** Redis's own clock, since those of the workers may differ. */
  private async now(): Promise<number> {
    const [seconds] = await this.redis.time();
    return Number(seconds) * 1000;
  }

  private named(name: string): BullQueue {
    let queue = this.queues.get(name);
    if (!queue) {
      queue = new BullQueue(name, {
        connection: this.redis,
        prefix: this.prefix,
        streams: { events: { maxLen: 100 } },
      });
      queue.on('error', (error) => (this.lastError = error));
      this.queues.set(name, queue);
    }
    return queue;
  }

  private consume(
    name: string,
    options: Partial<WorkerOptions>,
    handle: (data: unknown) => Promise<void>,
  ): Consumer {
    const connection = consumerConnection(this.url);
    const worker = new BullWorker(name, (job) => handle(job.data), {
      ...options,
      connection,
      prefix: this.prefix,
    });
    worker.on('error', (error) => (this.lastError = error));
    worker.on('failed', (job, err) => {
      this.logger.error({ err, job: job?.id }, 'a job failed');
    });
    // A graceful close needs Redis, and would wait for it for ever.
    return { close: () => worker.close(this.redis.status !== 'ready') };
  }

  private disconnect(): void {
    this.redis.disconnect();
    this.subscriber.disconnect();
  }

  private failure(cause: unknown): ServiceError {
    return new ServiceError(
      `cannot use Redis at ${withoutCredentials(this.url)}: ${messageOf(cause)}`,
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
