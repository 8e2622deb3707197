import {
  ContestRules,
  ContestTerms,
  Evaluation,
  FinalRequest,
  GoalChange,
  HistoryQuery,
  JoinRequest,
  Ladder,
  LadderBot,
  LadderCrossTable,
  LadderHistory,
  LadderListing,
  LadderRecord,
  LadderRequest,
  PageQuery,
  Rebuild,
  RetireRequest,
  pageOf,
} from '@ludus/contracts';
import { Controller } from '@nestjs/common';
import * as z from 'zod';
import { Answers, Api, Body, Bot, Name, Query, Route, asCsv } from '../http/route.ts';

const Bots = z.object({ bots: z.array(LadderBot) });

@Controller()
export class LaddersController {
  @Route('POST ladders', 'admin')
  @Answers('Creates a ladder', Ladder, 201)
  create(@Api() api: Api, @Body(LadderRequest) request: LadderRequest) {
    return api.ladders.create(request);
  }

  @Route('GET ladders', 'reader')
  @Answers('Ladders, by name', pageOf(LadderListing))
  list(@Api() api: Api, @Query(PageQuery) query: PageQuery) {
    return api.ladders.list(query);
  }

  @Route('GET ladders/:name', 'reader')
  @Answers('The leaderboard, with why each bot is or is not playing', Ladder)
  get(@Api() api: Api, @Name() name: string) {
    return api.ladders.get(name);
  }

  @Route('GET ladders/:name/standings.csv', 'reader')
  @Answers('The leaderboard as CSV; for an admin, with owners', 'text/csv')
  async csv(@Api() api: Api, @Name() name: string) {
    return asCsv(await api.ladders.csv(name));
  }

  @Route('GET ladders/:name/bots/:bot', 'reader')
  @Answers('One version of a bot, with its record against each opponent', LadderRecord)
  record(@Api() api: Api, @Name() name: string, @Bot() bot: string) {
    return api.ladders.record(name, bot);
  }

  @Route('GET ladders/:name/cross-table', 'reader')
  @Answers('Wins, draws and losses between the active bots', LadderCrossTable)
  crossTable(@Api() api: Api, @Name() name: string) {
    return api.ladders.crossTable(name);
  }

  @Route('GET ladders/:name/history', 'reader')
  @Answers('Past ratings, of all bots or of one', LadderHistory)
  history(@Api() api: Api, @Name() name: string, @Query(HistoryQuery) query: HistoryQuery) {
    return api.ladders.history(name, query);
  }

  @Route('POST ladders/:name/join', 'member')
  @Answers('Adds bots, or new versions of them, which play once they are built', Bots)
  join(@Api() api: Api, @Name() name: string, @Body(JoinRequest) request: JoinRequest) {
    return api.ladders.join(name, request);
  }

  @Route('POST ladders/:name/retire', 'member')
  @Answers('Takes bots out of play, and keeps their results', Bots)
  retire(@Api() api: Api, @Name() name: string, @Body(RetireRequest) request: RetireRequest) {
    return api.ladders.retire(name, request);
  }

  @Route('GET ladders/:name/rules', 'reader')
  @Answers("A contest's rules, in Markdown", ContestRules)
  rules(@Api() api: Api, @Name() name: string) {
    return api.ladders.rules(name);
  }

  @Route('POST ladders/:name/edit', 'admin')
  @Answers("Changes a contest's deadline, entries, practice or rules", Ladder)
  edit(@Api() api: Api, @Name() name: string, @Body(ContestTerms) terms: ContestTerms) {
    return api.ladders.edit(name, terms);
  }

  @Route('POST ladders/:name/final', 'admin')
  @Answers('Starts a tournament of the entries as they stood at the deadline', Evaluation, 201)
  final(
    @Api() api: Api,
    @Name() name: string,
    @Body(FinalRequest.default({})) request: FinalRequest,
  ) {
    return api.evaluations.submitFinal(name, request);
  }

  @Route('POST ladders/:name/pause', 'admin')
  @Answers('Plays nothing until it is resumed', Ladder)
  pause(@Api() api: Api, @Name() name: string) {
    return api.ladders.pause(name);
  }

  @Route('POST ladders/:name/resume', 'admin')
  @Answers('Plays on, with a new goal if one is given', Ladder)
  resume(@Api() api: Api, @Name() name: string, @Body(GoalChange.default({})) goal: GoalChange) {
    return api.ladders.resume(name, goal);
  }

  @Route('POST ladders/:name/rebuild', 'admin')
  @Answers('Rates the ladder again from its log of results, and says whether that agrees', Rebuild)
  rebuild(@Api() api: Api, @Name() name: string) {
    return api.ladders.rebuild(name);
  }

  @Route('DELETE ladders/:name', 'admin')
  @Answers('Deletes a ladder with its results, replays and history')
  delete(@Api() api: Api, @Name() name: string) {
    return api.ladders.delete(name);
  }
}
