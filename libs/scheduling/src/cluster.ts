import {
  JOB_FORMAT,
  describeJobFormats,
  hasJobFormat,
  type Logger,
  type Ticket,
  type WorkerInfo,
} from '@ludus/contracts';
import { laneOf, type Queue } from '@ludus/queue';
import { lanesOf, type Lane } from './lanes.ts';

/** Between two looks for jobs that workers hold and nobody wants, and for workers of another job format. */
const STRAYS_MS = 1000;
/** A few workers are read at every tick, and a thousand every other second, which is how often they announce themselves. */
const KEPT_MS_PER_WORKER = 2;

/** The workers, as they last announced themselves. */
export interface Cluster {
  readonly workers: readonly WorkerInfo[];
  readonly lanes: readonly Lane[];
  /** One worker for each set of abilities. */
  readonly representatives: readonly WorkerInfo[];
  /** The same for as long as workers of the same abilities are there. */
  readonly abilities: string;
}

export function clusterOf(workers: readonly WorkerInfo[]): Cluster {
  const byLane = new Map(workers.map((worker) => [laneOf(worker), worker]));
  const abilities = [...byLane.keys()].sort().join();
  return { workers, lanes: lanesOf(workers), representatives: [...byLane.values()], abilities };
}

/** What a scheduler knows of the workers. */
export class ClusterWatch {
  private cluster = clusterOf([]);
  private keptUntil = 0;
  private straysAt = 0;
  private turnedAway = new Set<string>();

  constructor(
    private readonly queue: Queue,
    private readonly logger: Logger,
  ) {}

  async read(): Promise<Cluster> {
    if (performance.now() < this.keptUntil) return this.cluster;
    this.cluster = clusterOf(await this.queue.workers());
    this.keptUntil = performance.now() + KEPT_MS_PER_WORKER * (this.cluster.workers.length - 1);
    return this.cluster;
  }

  /** Returns the jobs that workers hold. Most calls leave this out. An outage of Redis is reported by those that have work for it. */
  async lookAtWorkers(): Promise<Ticket[]> {
    if (performance.now() < this.straysAt) return [];
    this.straysAt = performance.now() + STRAYS_MS;
    await this.turnAwayOtherFormats().catch(() => undefined);
    return this.queue.heldJobs().catch(() => []);
  }

  /** The signal is sent at every look, since it may be lost. */
  private async turnAwayOtherFormats(): Promise<void> {
    const others = (await this.read()).workers.filter((worker) => !hasJobFormat(worker));
    for (const { name, jobFormat } of others.filter(({ name }) => !this.turnedAway.has(name)))
      this.logger.warn(
        { worker: name },
        `a worker is sent no jobs, as it has ${describeJobFormats(jobFormat)}`,
      );
    this.turnedAway = new Set(others.map(({ name }) => name));
    if (others.length > 0) await this.queue.signal({ kind: 'job-format', wanted: JOB_FORMAT });
  }
}
