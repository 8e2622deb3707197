import {
  LogEntry,
  Match,
  MatchQuery,
  PublicReplay,
  pageOf,
  type LudusApi,
  type Page,
} from '@ludus/contracts';
import { makeCsvHeader, makeCsvRows } from '@ludus/format';
import { GameCatalog } from '@ludus/games';
import { Controller, Get, Inject, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import * as z from 'zod';
import { Allow, Public, Who } from '../http/route.ts';
import { showPage } from '../../../../libs/ludus/src/access/answers/builder.ts';
import { showLogs, showMatch, showReplay } from '../../../../libs/ludus/src/access/answers/matches.ts';
import { requireSeat, type Caller } from '../../../../libs/ludus/src/access/caller.ts';
import { Id } from '../http/id-param.ts';
import { Answers } from '../http/openapi.ts';
import { API } from '../setup.ts';
import { StreamQuery, streamMatches } from '../../../../libs/ludus/src/access/matches.ts';

@Controller()
export class MatchesController {
  constructor(@Inject(API) private readonly api: LudusApi) {}

  @Get('evaluations/:id/matches')
  @Public()
  @Answers("A page of an evaluation's matches, in schedule order", pageOf(Match))
  async list(
    @Id() id: string,
    @Query({ schema: MatchQuery }) query: MatchQuery,
    @Who() caller: Caller,
  ): Promise<Page<Match>> {
    const page = await this.api.listMatches(id, query);
    return showPage(page, showMatch, await caller.visibilityOf(id));
  }

  @Get('evaluations/:id/matches.ndjson')
  @Public()
  @Answers("An evaluation's matches, one JSON object a line", 'application/x-ndjson')
  async ndjson(
    @Id() id: string,
    @Query({ schema: StreamQuery }) query: StreamQuery,
    @Who() caller: Caller,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const visibility = await caller.visibilityOf(id);
    const line = (match: Match) => `${JSON.stringify(showMatch(match, visibility))}\n`;
    const stream = await streamMatches(this.api, id, query, '', (matches) =>
      matches.map(line).join(''),
    );
    await reply.type('application/x-ndjson').send(stream);
  }

  @Get('evaluations/:id/matches.csv')
  @Public()
  @Answers("An evaluation's matches as CSV, with a header unless there is a cursor", 'text/csv')
  async csv(
    @Id() id: string,
    @Query({ schema: StreamQuery }) query: StreamQuery,
    @Who() caller: Caller,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { spec } = await this.api.getEvaluation(id);
    const visibility = await caller.visibilityOf(id);
    const withRounds = new GameCatalog().findFacts(spec.conditions)?.rules.winnings !== undefined;
    const header =
      query.cursor === undefined ? makeCsvHeader(spec.seats, withRounds, spec.kind === 'list') : '';
    const stream = await streamMatches(this.api, id, query, header, (page) =>
      makeCsvRows(
        page.map((match) => showMatch(match, visibility)),
        withRounds,
        spec.seats,
      ),
    );
    await reply.type('text/csv; charset=utf-8').send(stream);
  }

  @Get('matches/:id')
  @Public()
  @Answers("A match's result", Match)
  async get(@Id() id: string, @Who() caller: Caller): Promise<Match> {
    const match = await this.api.getMatch(id);
    return showMatch(match, await caller.visibilityOf(match.evaluation));
  }

  @Get('matches/:id/replay')
  @Public()
  @Answers("A match's actions, CPU times and faults", PublicReplay)
  async replay(@Id() id: string, @Who() caller: Caller): Promise<PublicReplay> {
    const match = await this.api.getMatch(id);
    const visibility = await caller.visibilityOf(match.evaluation);
    return showReplay(await this.api.getReplay(id), { visibility, match });
  }

  @Get('matches/:id/logs')
  @Allow('member')
  @Answers('What the bots logged in a match; for a member, their own bots', z.array(LogEntry))
  async logs(@Id() id: string, @Who() caller: Caller): ReturnType<LudusApi['getLogs']> {
    const match = await this.api.getMatch(id);
    const visibility = await caller.visibilityOf(match.evaluation);
    requireSeat(match, visibility);
    return showLogs(await this.api.getLogs(id), { visibility, match });
  }
}
