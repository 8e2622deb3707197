import { LudusClient } from '@ludus/client';
import { ServiceError, messageOf, type Logger, type LudusApi } from '@ludus/contracts';
import { createContext, finishDeletions, openStore } from '@ludus/evaluations';
import { createStoredApi } from '@ludus/ludus';
import { openQueue, type Queue } from '@ludus/queue';
import { BuildCache } from '@ludus/runners';
import { sqliteFileIn, type Store } from '@ludus/store';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { storeNamedGame } from './games/games.ts';
import type { Settings } from './settings.ts';

/** With no server, this process does the services' work itself. */
export interface LocalParts {
  readonly store: Store;
  readonly queue: Queue;
  readonly logger: Logger;
  /** Aborted by the first error in work that nobody awaits. A service would log it and try again. */
  readonly failure: AbortSignal;
  /** None in PostgreSQL, which may be a cluster's and have a larger one. */
  readonly replayBudgetBytes?: number | undefined;
}

/** Where a command's bots and evaluations are: on a server, or in a store that it opens itself. */
export interface Workspace {
  readonly api: LudusApi;
  readonly local: LocalParts | undefined;
}

/** `read` creates no store where there is none. Only `play` needs the queue that is configured. */
export type Purpose = 'read' | 'write' | 'play';

function failFast(): Pick<LocalParts, 'logger' | 'failure'> {
  const failure = new AbortController();
  const ignore = () => undefined;
  const error = ({ err }: { err?: unknown }) => {
    failure.abort(new ServiceError(messageOf(err), { cause: err }));
  };
  return { logger: { info: ignore, warn: ignore, error }, failure: failure.signal };
}

/** With no service to do it, each command erases the deleted bots that no longer have to wait. */
async function eraseDeletedBots(store: Store, queue: Queue, { sandbox }: Settings): Promise<void> {
  await finishDeletions(store, queue);
  if (!(await store.deletions.hasErasedPackages())) return;
  await new BuildCache(sandbox.buildFolder).discardErased((hashes) =>
    store.deletions.erasedAmong(hashes),
  );
}

export async function withWorkspace<Value>(
  settings: Settings,
  purpose: Purpose,
  work: (workspace: Workspace) => Promise<Value>,
): Promise<Value> {
  const { server, token, redisUrl, databaseUrl, dataFolder, quotas } = settings;
  const begin = async (workspace: Workspace) => {
    if (purpose !== 'read') await storeNamedGame(workspace.api);
    return work(workspace);
  };
  if (server !== undefined) return begin({ api: new LudusClient(server, token), local: undefined });

  const { logger, failure } = failFast();
  // Queues of its own, since a cluster's workers could not fetch this command's bots.
  const queue = await openQueue(
    purpose === 'play' ? redisUrl : undefined,
    logger,
    `ludus-local-${randomUUID()}`,
  );
  let store: Store | undefined;
  try {
    const absent =
      purpose === 'read' && databaseUrl === undefined && !existsSync(sqliteFileIn(dataFolder));
    store = await openStore(absent ? 'memory' : settings);
    const value = await begin({
      api: createStoredApi(createContext(store, queue, quotas)),
      local: {
        store,
        queue,
        logger,
        failure,
        replayBudgetBytes: databaseUrl ? undefined : settings.replayBudgetBytes,
      },
    });
    await eraseDeletedBots(store, queue, settings);
    return value;
  } finally {
    await queue.close();
    await store?.close();
  }
}
