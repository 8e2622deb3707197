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
import { Authorized, NeedsToken, Public } from '../access/access.guard.ts';
import { redactMatch, redactReplay } from '../access/redaction.ts';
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
    @Authorized() authorized: boolean,
  ): Promise<Page<Match>> {
    const page = await this.api.listMatches(id, query);
    return authorized ? page : { ...page, items: page.items.map(redactMatch) };
  }

  @Get('evaluations/:id/matches.ndjson')
  @Public()
  @Answers("An evaluation's matches, one JSON object a line", 'application/x-ndjson')
  async ndjson(
    @Id() id: string,
    @Query({ schema: StreamQuery }) query: StreamQuery,
    @Authorized() authorized: boolean,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const line = (match: Match) => `${JSON.stringify(authorized ? match : redactMatch(match))}\n`;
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
  async get(@Id() id: string, @Authorized() authorized: boolean): Promise<Match> {
    const match = await this.api.getMatch(id);
    return authorized ? match : redactMatch(match);
  }

  @Get('matches/:id/replay')
  @Public()
  @Answers("A match's actions, CPU times and faults", PublicReplay)
  async replay(@Id() id: string, @Authorized() authorized: boolean): Promise<PublicReplay> {
    const replay = await this.api.getReplay(id);
    return authorized ? replay : redactReplay(replay);
  }

  @Get('matches/:id/logs')
  @NeedsToken()
  @Answers('What the bots logged in a match', z.array(LogEntry))
  logs(@Id() id: string): ReturnType<LudusApi['getLogs']> {
    return this.api.getLogs(id);
  }
}
