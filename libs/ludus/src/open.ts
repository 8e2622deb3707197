// The one way in. The command, the services and the published package all open this.

import { addBots, consultBot, eraseBot, exportBot, listBots, tryBot } from './bots/bots.ts';
import { examine } from './doctor.ts';
import { documentOf, type EvaluationReport } from './evaluations/documents.ts';
import {
  findSubject,
  givenOrLatest,
  readReportPage,
  resumeEvaluation,
  voidWorker,
} from './evaluations/evaluations.ts';
import { checkFeedbackFolder, writeFeedback } from './evaluations/feedback.ts';
import { readReport, remarkOn } from './evaluations/reports.ts';
import { startComparison, startJudging, startRun, startTuning } from './evaluations/start.ts';
import { checkGame } from './games/conformance.ts';
import { addGame, findGame, listGames, showGame } from './games/games.ts';
import { createLadder, joinLadder, playLadder } from './ladders.ts';
import { readReplayPage, recoverMatch } from './matches/repeat.ts';
import { readMatch } from './matches/replays.ts';
import { verifyMatch } from './matches/verify.ts';
import { OpenOptions } from './requests.ts';
import { readNames, revokeTokens } from './tokens.ts';
import { Workspace, type Purpose } from './ludus.ts';

export type Ludus = ReturnType<typeof openLudus>;

export function openLudus(options: OpenOptions) {
  const workspace = new Workspace(options);
  const here =
    <Given extends unknown[], Value>(work: (workspace: Workspace, ...given: Given) => Value) =>
    (...given: Given) =>
      work(workspace, ...given);
  return {
    workspace,
    /** What a server offers over REST, of the server or of the store. */
    api: (purpose?: Purpose) => workspace.api(purpose),
    evaluations: {
      run: here(startRun),
      compare: here(startComparison),
      judge: here(startJudging),
      tune: here(startTuning),
      resume: here(resumeEvaluation),
      idOf: here(givenOrLatest),
      find: here(findSubject),
      voidWorker: here(voidWorker),
    },
    reports: {
      read: here(readReport),
      readPage: here(readReportPage),
      documentOf: (report: EvaluationReport) => documentOf(report, options),
      remarkOn: here(remarkOn),
      checkFeedbackFolder,
      writeFeedback: here(writeFeedback),
    },
    games: {
      find: here(findGame),
      list: here(listGames),
      show: here(showGame),
      add: here(addGame),
      check: here(checkGame),
    },
    bots: {
      list: here(listBots),
      add: here(addBots),
      check: here(tryBot),
      consult: here(consultBot),
      export: here(exportBot),
      delete: here(eraseBot),
    },
    ladders: { create: here(createLadder), join: here(joinLadder), play: here(playLadder) },
    matches: {
      read: here(readMatch),
      recover: here(recoverMatch),
      verify: here(verifyMatch),
      readPage: here(readReplayPage),
    },
    tokens: { readNames, revoke: here(revokeTokens) },
    examine: here(examine),
    close: () => workspace.close(),
  };
}
