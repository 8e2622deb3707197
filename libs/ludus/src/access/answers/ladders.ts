import type {
  Ladder,
  LadderBot,
  LadderCrossTable,
  LadderHistory,
  LadderListing,
  LadderRecord,
  Rebuild,
} from '@ludus/contracts';
import type { Visibility } from '../visibility.ts';
import { SHOWN, builder, listOf, type Rules } from './builder.ts';
import { details, showWorkersWords } from './faults.ts';
import { SEEDS, showConditions, showGoal } from './specs.ts';
import { ELO, RESULTS, showCrossTable, showSideAdvantage, showStanding } from './summaries.ts';

const BOT: Rules<LadderBot, Visibility> = {
  bot: SHOWN,
  name: SHOWN,
  registered: SHOWN,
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
  problem: (problem, visibility, { bot, strikes }) =>
    strikes > 0 ? showWorkersWords(problem, visibility) : details(problem, visibility.seesBot(bot)),
};

const showBots = listOf(builder<LadderBot, Visibility>(BOT));

export const showLadderBots = builder<{ bots: LadderBot[] }, Visibility>({ bots: showBots });

export const showLadderRecord = builder<LadderRecord, Visibility>({
  ...BOT,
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
};

export const showLadderListing = builder<LadderListing>(LISTING);

export const showLadder = builder<Ladder, Visibility>({
  ...LISTING,
  ...SEEDS,
  seats: SHOWN,
  copies: SHOWN,
  conditions: showConditions,
  goal: showGoal,
  sideAdvantage: showSideAdvantage,
  bots: showBots,
});

export const showLadderCrossTable = builder<LadderCrossTable>({ crossTable: showCrossTable });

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
});

export const showHistory = builder<LadderHistory>({ points: listOf(showPoint) });

export const showRebuild = builder<Rebuild>({
  matches: SHOWN,
  agrees: SHOWN,
  repairedPairings: SHOWN,
  differences: listOf(
    builder<Rebuild['differences'][number]>({ bot: SHOWN, stored: SHOWN, rebuilt: SHOWN }),
  ),
});
