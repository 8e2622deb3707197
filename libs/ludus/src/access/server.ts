// What belongs to the server as a whole: its accounts, its games and its workers.

import type {
  ClassList,
  ClusterQuery,
  PageQuery,
  TokenRequest,
  VoidRequest,
} from '@ludus/contracts';
import { describeActivity, describeGame, describeVersion } from '@ludus/evaluations';
import { showCaller, showNewTokens, showToken } from './answers/accounts.ts';
import { showPage } from './answers/builder.ts';
import { showCluster, showVoiding, showWorkerRecords } from './answers/cluster.ts';
import { showGame, showGameScript, showGameVersion } from './answers/games.ts';
import type { Caller } from './caller.ts';

export function accountMethods(caller: Caller) {
  const {
    stored: { tokens },
    context: { store, member },
    identity,
    mayRead,
  } = caller;
  return {
    async me() {
      const { role, name = null, hasWrongToken } = identity;
      if (hasWrongToken) throw caller.refusal();
      const open = caller.rules.adminToken === undefined;
      const own = await member?.describe(store);
      return showCaller({ role, name, open, mayRead, bots: [], ...own }, await caller.visibility());
    },
    ...caller.allow(['admin'], {
      createTokens: async (request: TokenRequest) =>
        showNewTokens(await tokens.create(request), await caller.visibility()),
      namesIn: (list: ClassList) => tokens.namesIn(list),
      listTokens: async (query: PageQuery) =>
        showPage(await tokens.list(query), showToken, await caller.visibility()),
      revokeToken: (id: string) => tokens.revoke(id),
    }),
  };
}

export function gameMethods(caller: Caller) {
  const { games, kinds } = caller.context;
  return {
    ...caller.allow(['reader'], {
      async list() {
        const added = await games.list();
        const items = [...kinds.games.latest.map(describeGame), ...added.map(describeVersion)];
        return showPage({ items, next: null }, showGame, await caller.visibility());
      },
      async get(game: string) {
        const bundled = kinds.games.findBundled(game);
        const info = bundled ? describeGame(bundled) : describeVersion(await games.find(game));
        return showGame(info, await caller.visibility());
      },
      script: async (game: string) =>
        showGameScript(await games.readScript(game), await caller.visibility()),
    }),
    ...caller.allow(['admin'], {
      add: async (packed: Uint8Array) =>
        showGameVersion(await games.add(packed), await caller.visibility()),
    }),
  };
}

export function clusterMethods(caller: Caller) {
  const {
    stored,
    context,
    identity,
    rules: { exposed },
  } = caller;
  return {
    ...caller.allow(['reader', 'worker'], {
      async get(query: ClusterQuery) {
        const workers = await stored.listWorkers();
        // A worker's token reads no evaluations.
        const isWanted = query.activity && identity.role !== 'worker';
        const activity = isWanted ? await describeActivity(context, workers) : undefined;
        const authorized = caller.isIn(['worker']);
        return showCluster({ workers, exposed, authorized, activity }, await caller.visibility());
      },
    }),
    ...caller.allow(['admin'], {
      listWorkers: async () =>
        showWorkerRecords(await stored.workers.list(), await caller.visibility()),
      voidWorker: async (name: string, request: VoidRequest) =>
        showVoiding(await stored.workers.void(name, request), await caller.visibility()),
    }),
  };
}
