// With no server, this process does the work of all three services itself, and without NestJS.

import { EVERY_CAPABILITY, ServiceError, messageOf } from '@ludus/contracts';
import { ResultKeeper } from '@ludus/evaluations';
import { MatchWorker } from '@ludus/jobs';
import { openQueue } from '@ludus/queue';
import { Scheduler } from '@ludus/scheduling';
import { randomUUID } from 'node:crypto';
import type { CallOptions, PlayFields } from '../requests.ts';
import { SILENT, type Session, type Workspace } from '../ludus.ts';
import { withArena, type ArenaChoice, type LocalArena } from './local-arena.ts';

/** What one call plays with on this machine. */
interface Cluster {
  readonly arena: LocalArena;
  readonly slots: number;
  /** Aborted by the first error in work that nobody awaits. A service would log it and try again. */
  readonly failure: AbortSignal;
  /** Plays this evaluation's matches until `work` is over. */
  drive<Value>(
    evaluation: string,
    work: () => Promise<Value>,
    onChange?: () => void,
  ): Promise<Value>;
}

/** One call that plays matches: on a server, or `here`. */
export interface Playing extends Session, CallOptions {
  readonly workspace: Workspace;
  readonly here?: Cluster;
  readonly timeIsUp: () => boolean;
}

export async function withPlaying<Value>(
  workspace: Workspace,
  { jobs, maxTime = Infinity, ...choice }: PlayFields & ArenaChoice,
  call: CallOptions,
  work: (playing: Playing) => Promise<Value>,
): Promise<Value> {
  const { server, settings } = workspace;
  const endsAt = performance.now() + maxTime;
  const common = { ...call, workspace, timeIsUp: () => performance.now() >= endsAt };
  if (server) return work({ ...common, api: server, local: undefined });

  const failure = new AbortController();
  const logger = {
    ...SILENT,
    error({ err }: { err?: unknown }) {
      failure.abort(new ServiceError(messageOf(err), { cause: err }));
    },
  };
  // Queues of its own, since a cluster's workers could not fetch this call's bots.
  const queue = await openQueue(settings.redisUrl, logger, `ludus-local-${randomUUID()}`);
  try {
    const session = await workspace.open('write', queue);
    const store = await workspace.openStore('write');
    const slots = jobs ?? settings.jobs;
    // None in PostgreSQL, which may be a cluster's and have a larger one.
    const replayBudgetBytes = settings.databaseUrl ? undefined : settings.replayBudgetBytes;
    return await withArena(workspace, choice, (arena) => {
      const drive: Cluster['drive'] = async (evaluation, meanwhile, onRefit) => {
        // No other worker will come, so it takes every job: one that it cannot run fails, and says why.
        const worker = new MatchWorker(arena, queue, {
          slots,
          logger,
          capabilities: EVERY_CAPABILITY,
        });
        const consumer = queue.consumeJobs(worker.lane, slots, (job) => worker.handle(job));
        const keeper = new ResultKeeper(store, queue, { logger, replayBudgetBytes, onRefit });
        const drives = (id: string) => id === evaluation;
        const scheduler = new Scheduler(store, queue, workspace.kinds, {
          logger,
          exposed: false,
          drives,
        });
        try {
          return await meanwhile();
        } finally {
          await scheduler.stop();
          await Promise.all([consumer.close(), worker.stop()]);
          await keeper.stop();
        }
      };
      return work({
        ...common,
        ...session,
        here: { arena, slots, failure: failure.signal, drive },
      });
    });
  } finally {
    await queue.close();
  }
}
