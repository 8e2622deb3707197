import { readLeaders } from '@ludus/evaluations';
import { measuring } from '@ludus/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { SETUP, type ResultsSetup } from './setup.ts';

/** Users choose these labels, so their number is bounded here. */
const MOST = { ladders: 20, bots: 10 };

type Ladder = Awaited<ReturnType<typeof readLeaders>>[number];

@Injectable()
export class LadderMetrics {
  constructor(@Inject(SETUP) { probes, store }: ResultsSetup) {
    const measure = measuring(probes.standings, () => readLeaders(store, MOST));
    const byLadder = (name: string, help: string, pick: (ladder: Ladder) => number) =>
      measure(name, help, (all) => all.map((each) => [{ ladder: each.name }, pick(each)]), [
        'ladder',
      ]);
    const byBot = (name: string, help: string, pick: (bot: Ladder['leaders'][number]) => number) =>
      measure(
        name,
        help,
        (all) =>
          all.flatMap(({ name: ladder, leaders }) =>
            leaders.map((each) => [{ ladder, bot: each.bot }, pick(each)] as const),
          ),
        ['ladder', 'bot'],
      );
    byLadder('ludus_ladder_matches', 'Matches that a ladder has played', (each) => each.matches);
    byLadder('ludus_ladder_bots', 'Its active bots', (each) => each.activeBots);
    byBot('ludus_ladder_elo', 'The rating of each of its leaders', (bot) => bot.elo);
    byBot(
      'ludus_ladder_elo_margin',
      'Half the width of its 95% interval',
      (bot) => (bot.eloHigh - bot.eloLow) / 2,
    );
  }
}
