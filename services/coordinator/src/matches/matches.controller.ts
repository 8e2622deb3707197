import {
  LogEntry,
  Match,
  MatchQuery,
  PublicReplay,
  pageOf,
  type LudusApi,
  type Page,
} from '@ludus/contracts';
import { makeCsvHeader, makeCsvRows } from '@ludus/evaluation';
import { findGame } from '@ludus/games';
import { Controller, Get, Inject, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import * as z from 'zod';
import { Allow, Public, Who } from '../access/access.guard.ts';
import type { Caller } from '../access/caller.ts';
import { Id } from '../http/id-param.ts';
import { Answers } from '../http/openapi.ts';
import { API } from '../setup.ts';
import { StreamQuery, streamMatches } from './match-stream.ts';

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
    const sight = await caller.sightOf(id);
    return { ...page, items: page.items.map((match) => sight.match(match)) };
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
    const sight = await caller.sightOf(id);
    const line = (match: Match) => `${JSON.stringify(sight.match(match))}\n`;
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
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { spec } = await this.api.getEvaluation(id);
    const withRounds = findGame(spec.conditions.game)?.rules.winnings !== undefined;
    const header =
      query.cursor === undefined ? makeCsvHeader(spec.seats, withRounds, spec.kind === 'list') : '';
    const stream = await streamMatches(this.api, id, query, header, (page) =>
      makeCsvRows(page, withRounds, spec.seats),
    );
    await reply.type('text/csv; charset=utf-8').send(stream);
  }

  @Get('matches/:id')
  @Public()
  @Answers("A match's result", Match)
  async get(@Id() id: string, @Who() caller: Caller): Promise<Match> {
    const match = await this.api.getMatch(id);
    return (await caller.sightOf(match.evaluation)).match(match);
  }

  @Get('matches/:id/replay')
  @Public()
  @Answers("A match's actions, CPU times and faults", PublicReplay)
  async replay(@Id() id: string, @Who() caller: Caller): Promise<PublicReplay> {
    const match = await this.api.getMatch(id);
    return (await caller.sightOf(match.evaluation)).replay(match, await this.api.getReplay(id));
  }

  @Get('matches/:id/logs')
  @Allow('member')
  @Answers('What the bots logged in a match; for a member, their own bots', z.array(LogEntry))
  async logs(@Id() id: string, @Who() caller: Caller): ReturnType<LudusApi['getLogs']> {
    const match = await this.api.getMatch(id);
    const sight = await caller.sightOf(match.evaluation);
    sight.requireSeat(match);
    return sight.logs(match, await this.api.getLogs(id));
  }
}
