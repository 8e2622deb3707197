import type { LudusApi } from '@ludus/contracts';
import {
  Bots,
  Breakdowns,
  Evaluations,
  Ladders,
  Matches,
  comparison,
  judging,
  list,
  listRegressions,
  listVerdicts,
  tournament,
  tuning,
  type Context,
} from '@ludus/evaluations';
import { Workers } from '@ludus/scheduling';
import { Invitations } from './accounts/invitations.ts';
import { Tokens } from './accounts/tokens.ts';

/** The API on a store and a queue: what the coordinator serves, and what a local command calls directly. */
export function createStoredApi(context: Context): LudusApi {
  const { store, queue, games, bots, kinds } = context;
  const evaluations = new Evaluations(context);
  const matches = new Matches(context);
  const breakdowns = new Breakdowns(context);
  const ladders = new Ladders(context);
  return {
    addGame: (packed) => games.add(packed),
    listGames: () => games.list(),
    findGame: (reference) => games.find(reference),
    readGameScript: (reference) => games.readScript(reference),

    addCases: (files) => context.cases.add(files, context.member),
    addBook: (packed, { source }) => context.books.add(packed, source),
    findBook: ({ source }) => context.books.findBySource(source),

    uploadBot: async (upload) => bots.upload(await games.named(upload.game), upload),
    listBots: (query) => bots.list(query),
    findBot: async (game, reference) => bots.find(await games.named(game), reference),
    readPackage: (hash, range) => bots.readPackage(hash, range),
    bots: new Bots(context),

    submit: (request, key) => evaluations.start(tournament, request, key),
    judge: (request, key) => evaluations.start(judging, request, key),
    compare: (request, key) => evaluations.start(comparison, request, key),
    tune: (request, key) => evaluations.start(tuning, request, key),
    submitFinal: (ladder, request) => ladders.final(ladder, request),
    submitList: (request, lines, key) => evaluations.start(list, { ...request, lines }, key),
    listEvaluations: (query) => evaluations.list(query),
    getEvaluation: (id) => evaluations.get(id),
    getProgress: (id) => evaluations.progress(id),
    listVerdicts: async (id, query) => listVerdicts(store, await store.evaluations.get(id), query),
    listRegressions: async (id, query) => listRegressions(store, await kinds.get(store, id), query),
    getBreakdown: (id, query) => breakdowns.get(id, query),
    listAttributes: (id) => breakdowns.keys(id),
    cancel: (id) => evaluations.cancel(id),
    resume: (id, request) => evaluations.resume(id, request),
    deleteEvaluation: (id) => evaluations.delete(id),

    ladders,

    tokens: new Tokens(store),
    invitations: new Invitations(store),

    listMatches: (evaluation, query) => matches.list(evaluation, query),
    getMatch: (id) => matches.get(id),
    async getReplay(id) {
      const { logs: _logs, ...replay } = await matches.replay(id);
      return replay;
    },
    getLogs: async (id) => (await matches.replay(id)).logs,

    listWorkers: () => queue.workers(),
    workers: new Workers(store, queue, kinds),
  };
}
