// What the command does around a judging, for those who have only a browser: take in a class, and hand out marks and feedback.

import {
  CLASS_PREFIX,
  InputError,
  allItems,
  makeBotReference,
  type GameVersion,
  type RegisteredSubmission,
  type TakenSubmission,
  type UnreadSubmission,
} from '@ludus/contracts';
import type { NewVersion } from '@ludus/evaluations';
import { withoutPositions } from '@ludus/games';
import type { JudgingReport } from '../evaluations/documents.ts';
import { feedbackFolders } from '../evaluations/feedback-files.ts';
import { zipFeedback } from '../evaluations/feedback-zip.ts';
import { marksCsv } from '../evaluations/marks-csv.ts';
import { asUnread, fitName, registerInClass, sortedByName } from '../evaluations/submissions.ts';
import { SHOWN, builder } from './answers/builder.ts';
import { forbidden, type Caller } from './caller.ts';
import { evaluationMethods } from './evaluations.ts';
import { matchMethods } from './matches.ts';

type Packed = Pick<NewVersion, 'hash' | 'manifest' | 'content'>;

export interface FoundSubmission {
  readonly name: string;
  /**
   * It may work in another process, so it gets a bundled game's name, or a user's game's outline. The package lasts
   * until `use` has settled. It throws what is wrong with the submission.
   */
  readonly pack: <Value>(
    game: string | GameVersion,
    use: (packed: Packed) => Promise<Value>,
  ) => Promise<Value>;
}

/** Only whoever has just sent the files is told these. */
const showRegistered = builder<RegisteredSubmission>({
  name: SHOWN,
  bot: SHOWN,
  language: SHOWN,
  needsToolchain: SHOWN,
});
const showUnread = builder<UnreadSubmission>({ name: SHOWN, problem: SHOWN });

export function judgingMethods(caller: Caller) {
  const { store, games, kinds, bots: registry } = caller.context;

  /** From the caller's own answers, so a file has nothing that they may not see. */
  async function readJudging(id: string): Promise<JudgingReport> {
    const evaluations = evaluationMethods(caller);
    const evaluation = await evaluations.get(id);
    const { spec } = evaluation;
    if (spec.kind !== 'judge') throw new InputError(`evaluation ${id} is not a judging`);
    const verdicts = await allItems((query) => evaluations.verdicts(id, query));
    return { ...evaluation, kind: 'judge', spec, verdicts };
  }

  /** A server never runs a user's game, so it draws no positions of one. */
  async function gameOf({ spec: { conditions } }: JudgingReport) {
    if (conditions.gameHash === undefined) return kinds.games.requireCode(conditions);
    await kinds.loadGame(store, conditions);
    return withoutPositions(kinds.games.requireFacts(conditions));
  }

  return {
    ...caller.allow(['reader'], {
      marks: async (id: string) => marksCsv(await readJudging(id)),
    }),
    ...caller.allow(['member'], {
      /** `find` is called once the game is known. Each submission is registered as the answer is read. */
      async takeClass(reference: string, find: () => Promise<FoundSubmission[]>) {
        const game = await games.named(reference);
        const { name: gameName } = game.rules;
        const toPack = game.hash ? await games.find(`${gameName}@${game.hash}`) : gameName;
        const found = (await find()).map((each) => ({
          ...each,
          name: fitName(each.name, CLASS_PREFIX),
        }));
        if (found.length === 0) throw new InputError('that holds no submissions');

        async function register(name: string, packed: Packed): Promise<TakenSubmission> {
          const version = await registerInClass(name, (registered) =>
            registry.add(game, { ...packed, name: registered }),
          );
          const { language, runner } = packed.manifest;
          const bot = makeBotReference(version);
          return showRegistered({ name, bot, language, needsToolchain: runner !== 'isolate' }, {});
        }
        async function* take() {
          for (const { name, pack } of sortedByName(found)) {
            yield await pack(toPack, (packed) => register(name, packed)).catch((error: unknown) =>
              showUnread(asUnread(name, error), {}),
            );
          }
        }
        return { total: found.length, submissions: take() };
      },

      /** It reads every replay, so it is not for all who may read one. */
      async feedback(id: string) {
        const judging = await readJudging(id);
        if (!(await caller.visibilityOf(id)).ownsEvaluation)
          throw forbidden(`evaluation ${id} is not yours`);
        const matches = matchMethods(caller);
        const reader = {
          getMatch: (match: string) => matches.get(match),
          getReplay: (match: string) => matches.replay(match),
          getLogs: (match: string) => matches.logs(match),
        };
        return zipFeedback(judging, feedbackFolders(reader, await gameOf(judging), judging));
      },
    }),
  };
}
