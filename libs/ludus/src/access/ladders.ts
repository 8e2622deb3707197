import {
  BUILTIN_PREFIX,
  enforceQuota,
  versionsCalled,
  type ContestRules,
  type ContestTerms,
  type GoalChange,
  type HistoryQuery,
  type JoinRequest,
  type Ladder,
  type LadderBot,
  type LadderCrossTable,
  type LadderHistory,
  type LadderListing,
  type LadderRecord,
  type LadderRequest,
  type PageQuery,
  type Rebuild,
  type RetireRequest,
} from '@ludus/contracts';
import { ladderCsv } from '@ludus/format';
import { isDeepStrictEqual } from 'node:util';
import { SHOWN, builder, listOf, showPage, type Rules } from './answers/builder.ts';
import { details, showWorkersWords } from './answers/faults.ts';
import { SEEDS, showConditions, showGoal } from './answers/specs.ts';
import {
  ELO,
  RESULTS,
  showCrossTable,
  showMoveTimes,
  showOwner,
  showSideAdvantage,
  showStanding,
} from './answers/summaries.ts';
import { forbidden, type Caller } from './caller.ts';
import type { Visibility } from './visibility.ts';

/** A game's words name a seed, and may quote any bot at the table. */
const GAMES_WORDS_WITHHELD = "an admin's token shows what the game said";

const showGamesWords = (words: string, { isAdmin }: Visibility) =>
  isAdmin ? words : GAMES_WORDS_WITHHELD;

function showProblem(problem: string, visibility: Visibility, entry: LadderBot): string {
  const { bot, strikes, gameFailure } = entry;
  if (!gameFailure && strikes > 0) return showWorkersWords(problem, visibility);
  // Of a table with no other bot, they tell its owner no more than a match that was played would.
  if (gameFailure && !(gameFailure.alone && visibility.seesMatchSeeds))
    return showGamesWords(problem, visibility);
  return details(problem, visibility.seesBot(bot));
}

const BOT: Rules<LadderBot, Visibility> = {
  bot: SHOWN,
  name: SHOWN,
  registered: SHOWN,
  owner: showOwner,
  hash: SHOWN,
  seats: SHOWN,
  membership: SHOWN,
  activity: SHOWN,
  reason: SHOWN,
  strikes: SHOWN,
  rank: SHOWN,
  matches: SHOWN,
  joinedAt: SHOWN,
  playedAt: SHOWN,
  standing: showStanding,
  parameters: (values, visibility, { bot }) => (visibility.seesBot(bot) ? values : undefined),
  problem: showProblem,
  gameFailure: builder<NonNullable<LadderBot['gameFailure']>>({ batches: SHOWN, alone: SHOWN }),
};

const showBots = listOf(builder<LadderBot, Visibility>(BOT));

const showLadderBots = builder<{ bots: LadderBot[] }, Visibility>({ bots: showBots });

const showLadderRecord = builder<LadderRecord, Visibility>({
  ...BOT,
  forOne: SHOWN,
  opponents: listOf(builder<LadderRecord['opponents'][number]>({ ...RESULTS, opponent: SHOWN })),
});

const LISTING: Rules<LadderListing> = {
  name: SHOWN,
  evaluation: SHOWN,
  game: SHOWN,
  status: SHOWN,
  matches: SHOWN,
  activeBots: SHOWN,
  createdAt: SHOWN,
  deadline: SHOWN,
  closed: SHOWN,
  entries: SHOWN,
  practice: SHOWN,
  hasRules: SHOWN,
  final: SHOWN,
};

const showLadderListing = builder<LadderListing>(LISTING);

const showLadder = builder<Ladder, Visibility>({
  ...LISTING,
  ...SEEDS,
  seats: SHOWN,
  minSeats: SHOWN,
  hearingMatches: SHOWN,
  copies: SHOWN,
  problem: showGamesWords,
  gameFailures: builder<NonNullable<Ladder['gameFailures']>, Visibility>({
    batches: SHOWN,
    keptApart: SHOWN,
    words: showGamesWords,
  }),
  conditions: showConditions,
  goal: showGoal,
  sideAdvantage: showSideAdvantage,
  moveTimes: showMoveTimes,
  bots: showBots,
});

const showLadderCrossTable = builder<LadderCrossTable>({ crossTable: showCrossTable });

type Point = LadderHistory['points'][number];

const showPoint = builder<Point>({
  at: SHOWN,
  matches: SHOWN,
  ratings: listOf(
    builder<Point['ratings'][number]>({
      ...ELO,
      bot: SHOWN,
      provisional: SHOWN,
      bound: SHOWN,
      group: SHOWN,
    }),
  ),
  scores: listOf(
    builder<NonNullable<Point['scores']>[number]>({
      bot: SHOWN,
      relative: SHOWN,
      mean: SHOWN,
      matches: SHOWN,
    }),
  ),
});

const showHistory = builder<LadderHistory>({ points: listOf(showPoint) });

const showRules = builder<ContestRules>({ rules: SHOWN });

const showRebuild = builder<Rebuild>({
  matches: SHOWN,
  agrees: SHOWN,
  repairedPairings: SHOWN,
  differences: listOf(
    builder<Rebuild['differences'][number]>({ bot: SHOWN, stored: SHOWN, rebuilt: SHOWN }),
  ),
});

async function readLadder({ stored, identity }: Caller, name: string) {
  const { game, conditions, bots } = await stored.ladders.get(name);
  const isOwn = ({ owner }: LadderBot) => owner !== undefined && owner === identity.name;
  const pinned = conditions.gameHash ? `${game}@${conditions.gameHash}` : game;
  return { pinned, bots, isOwn };
}

/** On a ladder a new version replaces those of its name, so a member must not get at another's name. */
async function checkJoining(caller: Caller, ladder: string, request: JoinRequest): Promise<void> {
  const { quotas } = caller.context;
  if (request.late) throw forbidden('only an admin takes a late entry');
  enforceQuota(quotas, 'memberLadderVersions', request.bots.length);
  const { pinned, bots, isOwn } = await readLadder(caller, ladder);
  // A deleted bot's versions stay on the ladder, under its anonymous name, and so still count.
  let entries = bots.filter(isOwn).length;
  for (const wanted of request.bots) {
    const {
      bot,
      name: alias,
      parameters = {},
    } = typeof wanted === 'string' ? { bot: wanted } : wanted;
    if (bot.startsWith(BUILTIN_PREFIX)) throw forbidden('only an admin enters a built-in bot');
    const version = await caller.stored.findBot(pinned, bot);
    const { name, hash } = version;
    await caller.requireBot(version);
    if ((alias ?? name) !== name)
      throw forbidden(`a member's bot joins under its own name, which is "${name}"`);
    const namesakes = bots.filter((other) => other.name === name);
    if (!namesakes.every(isOwn))
      throw forbidden(`on this ladder, "${name}" is the name of someone else's bot`);
    const isSame = (other: LadderBot) =>
      other.hash === hash && isDeepStrictEqual(other.parameters ?? {}, parameters);
    if (!namesakes.some(isSame)) enforceQuota(quotas, 'memberLadderVersions', ++entries);
  }
}

async function checkRetiring(caller: Caller, name: string, request: RetireRequest): Promise<void> {
  const { bots, isOwn } = await readLadder(caller, name);
  for (const text of new Set(request.bots)) {
    if (!versionsCalled(bots, text).every(isOwn)) throw forbidden(`"${text}" is not your bot`);
  }
}

export function ladderMethods(caller: Caller) {
  const { ladders } = caller.stored;

  const show = async (ladder: Ladder) =>
    showLadder(ladder, await caller.visibilityOf(ladder.evaluation));

  async function visibilityOf(name: string): Promise<Visibility> {
    const id = await caller.context.store.ladders.find(name);
    return id === undefined ? caller.visibility() : caller.visibilityOf(id);
  }

  return {
    ...caller.allow(['reader'], {
      list: async (query: PageQuery) =>
        showPage(await ladders.list(query), showLadderListing, await caller.visibility()),
      get: async (name: string) => show(await ladders.get(name)),
      csv: async (name: string) => ladderCsv(await show(await ladders.get(name))),
      record: async (name: string, bot: string) =>
        showLadderRecord(await ladders.record(name, bot), await visibilityOf(name)),
      rules: async (name: string) =>
        showRules(await ladders.rules(name), await caller.visibility()),
      crossTable: async (name: string) =>
        showLadderCrossTable(await ladders.crossTable(name), await visibilityOf(name)),
      history: async (name: string, query: HistoryQuery) =>
        showHistory(await ladders.history(name, query), await visibilityOf(name)),
    }),
    ...caller.allow(['member'], {
      async join(name: string, request: JoinRequest) {
        if (!caller.isAdmin) await checkJoining(caller, name, request);
        return showLadderBots(await ladders.join(name, request), await visibilityOf(name));
      },
      async retire(name: string, request: RetireRequest) {
        if (!caller.isAdmin) await checkRetiring(caller, name, request);
        return showLadderBots(await ladders.retire(name, request), await visibilityOf(name));
      },
    }),
    ...caller.allow(['admin'], {
      create: async (request: LadderRequest) => show(await ladders.create(request)),
      edit: async (name: string, terms: ContestTerms) => show(await ladders.edit(name, terms)),
      pause: async (name: string) => show(await ladders.pause(name)),
      resume: async (name: string, goal: GoalChange) => show(await ladders.resume(name, goal)),
      rebuild: async (name: string) =>
        showRebuild(await ladders.rebuild(name), await caller.visibility()),
      delete: (name: string) => ladders.delete(name),
    }),
  };
}
