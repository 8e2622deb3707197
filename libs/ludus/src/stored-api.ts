import type { LudusApi, Quotas } from '@ludus/contracts';
import {
  BotRegistry,
  Bots,
  Evaluations,
  GameRegistry,
  Ladders,
  Matches,
  Workers,
  listRegressions,
  listVerdicts,
  requireGame,
  type Member,
} from '@ludus/evaluations';
import type { AllowedHosts } from '@ludus/programs';
import type { Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import { Tokens } from './accounts/tokens.ts';

/** The API on a store and a queue: what the coordinator serves, and what a local command calls directly. */
export function createStoredApi(
  store: Store,
  queue: Queue,
  quotas: Quotas,
  urlHosts?: AllowedHosts,
  member?: Member,
): LudusApi {
  const games = new GameRegistry(store);
  const bots = new BotRegistry(store, quotas, urlHosts, member);
  const evaluations = new Evaluations(store, queue, bots, quotas, member);
  const matches = new Matches(store);
  return {
    addGame: (packed) => games.add(packed),
    listGames: () => games.list(),
    findGame: (reference) => games.find(reference),
    readGameScript: (reference) => games.readScript(reference),

    uploadBot: async (upload) => bots.upload(await games.pinned(upload)),
    listBots: (query) => bots.list(query),
    findBot: async (game, reference) => bots.find(requireGame(await games.pin(game)), reference),
    readPackage: (hash) => bots.readPackage(hash),
    bots: new Bots(store, queue, games, bots, quotas, member),

    submit: async (request, key) => evaluations.submit(await games.pinned(request), key),
    judge: async (request, key) => evaluations.judge(await games.pinned(request), key),
    compare: async (request, key) => evaluations.compare(await games.pinned(request), key),
    tune: async (request, key) => evaluations.tune(await games.pinned(request), key),
    submitList: async (request, ndjson, key) =>
      evaluations.submitList(await games.pinned(request), ndjson, key),
    listEvaluations: (query) => evaluations.list(query),
    getEvaluation: (id) => evaluations.get(id),
    getProgress: (id) => evaluations.progress(id),
    listVerdicts: (id, query) => listVerdicts(store, id, query),
    listRegressions: (id, query) => listRegressions(store, id, query),
    cancel: (id) => evaluations.cancel(id),
    resume: (id, request) => evaluations.resume(id, request),
    deleteEvaluation: (id) => evaluations.delete(id),

    ladders: new Ladders(store, queue, { games, bots, evaluations }, quotas),

    tokens: new Tokens(store),

    listMatches: (evaluation, query) => matches.list(evaluation, query),
    getMatch: (id) => matches.get(id),
    async getReplay(id) {
      const { format, turns, cpuMicros, faults, substitutions, logsDropped } =
        await matches.replay(id);
      return {
        format,
        turns,
        cpuMicros,
        faults,
        substitutions,
        ...(logsDropped && { logsDropped }),
      };
    },
    getLogs: async (id) => (await matches.replay(id)).logs,

    listWorkers: () => queue.workers(),
    workers: new Workers(store, queue),
  };
}
