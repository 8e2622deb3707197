import { LudusClient } from '@ludus/client';
import type { Logger, LudusApi } from '@ludus/contracts';
import { Kinds, createContext, finishDeletions, openStore, type Context } from '@ludus/evaluations';
import { GameCatalog } from '@ludus/games';
import type { PackedGame } from '@ludus/programs';
import { openQueue, type Queue } from '@ludus/queue';
import { BuildCache } from '@ludus/runners';
import { sqliteFileIn, type Store } from '@ludus/store';
import { existsSync } from 'node:fs';
import type { OpenOptions } from './requests.ts';
import { readSettings, type Settings } from './settings.ts';
import { createStoredApi } from './stored-api.ts';

/** The API of a server, or that of a store which this process has opened. */
export interface Session {
  readonly api: LudusApi;
  readonly local: Context | undefined;
}

/** Only `write` creates a store where there is none, and `read` changes nothing. */
export type Purpose = 'read' | 'change' | 'write';

const ignore = () => undefined;
export const SILENT: Logger = { info: ignore, warn: ignore, error: ignore };

/** By location. A second connection to one SQLite file would block the thread that the first needs to commit. */
const openStores = new Map<string, { opening: Promise<Store>; users: Set<Workspace> }>();

/** Where one instance's games, bots and evaluations are. It opens nothing before it is needed. */
export class Workspace {
  readonly games = new GameCatalog();
  /** By hash, the games whose paths the user gave. Like those in the user's own store, they may run here. */
  readonly givenGames = new Map<string, PackedGame>();
  readonly notice: (message: string) => void;
  readonly warn: (message: string) => void;
  readonly kinds = new Kinds(this.games);
  private knownSettings: Settings | undefined;
  private queue: Promise<Queue> | undefined;
  private hasChanged = false;

  constructor(readonly options: OpenOptions) {
    this.notice = options.onNotice ?? ignore;
    this.warn = options.onWarning ?? ignore;
  }

  /** Read at first need, so that a bad setting spoils nothing that does without. */
  get settings(): Settings {
    return (this.knownSettings ??= readSettings(this.options));
  }

  get server(): LudusClient | undefined {
    const { server, token } = this.settings;
    return server === undefined ? undefined : new LudusClient(server, token);
  }

  async api(purpose: Purpose = 'read'): Promise<LudusApi> {
    return (await this.open(purpose)).api;
  }

  /** Only a call that plays brings a `queue`: no job is taken from the shared one. */
  async open(purpose: Purpose = 'read', queue?: Queue): Promise<Session> {
    const { server } = this;
    if (server) return { api: server, local: undefined };
    const store = await this.openStore(purpose);
    this.hasChanged ||= purpose !== 'read';
    return this.connect(store, queue ?? (await (this.queue ??= openQueue(undefined, SILENT))));
  }

  connect(store: Store, queue: Queue): Session & { local: Context } {
    const local = createContext(store, queue, this.settings.quotas, { kinds: this.kinds });
    return { api: createStoredApi(local), local };
  }

  async openStore(purpose: Purpose): Promise<Store> {
    const { databaseUrl, dataFolder } = this.settings;
    const isAbsent =
      purpose !== 'write' && databaseUrl === undefined && !existsSync(sqliteFileIn(dataFolder));
    const key = isAbsent ? 'memory' : (databaseUrl ?? dataFolder);
    const shared = openStores.get(key) ?? {
      opening: openStore(isAbsent ? 'memory' : this.settings),
      users: new Set(),
    };
    openStores.set(key, shared);
    shared.users.add(this);
    return shared.opening.catch((error: unknown) => {
      openStores.delete(key);
      throw error;
    });
  }

  async close(): Promise<void> {
    try {
      const local = this.hasChanged && (await this.open()).local;
      if (local) await this.eraseDeletedBots(local);
    } finally {
      await (await this.queue)?.close();
      for (const [key, { opening, users }] of openStores) {
        if (!users.delete(this) || users.size > 0) continue;
        openStores.delete(key);
        await opening.then((store) => store.close(), ignore);
      }
    }
  }

  /** With no service to do it, whoever changes the store erases the deleted bots that no longer have to wait. */
  private async eraseDeletedBots({ store, queue }: Context): Promise<void> {
    await finishDeletions(store, queue);
    if (!(await store.deletions.hasErasedPackages())) return;
    await new BuildCache(this.settings.sandbox.buildFolder).discardErased((hashes) =>
      store.deletions.erasedAmong(hashes),
    );
  }
}
