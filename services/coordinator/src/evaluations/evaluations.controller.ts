import {
  AttributeKeys,
  Breakdown,
  BreakdownQuery,
  CompareRequest,
  Evaluation,
  EvaluationListing,
  EvaluationProgress,
  EvaluationRequest,
  JudgeRequest,
  ListRequest,
  ListedMatch,
  NDJSON_TYPE,
  PageQuery,
  Regression,
  ResumeRequest,
  Text,
  TuneRequest,
  Verdict,
  pageOf,
  parseInput,
} from '@ludus/contracts';
import {
  Controller,
  Inject,
  Req,
  Res,
  applyDecorators,
  createParamDecorator,
} from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiHeader, ApiResponse } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { inlineSchema } from '../http/openapi.ts';
import { Answers, Api, Body, Id, Query, Route, asCsv, requestIn } from '../http/route.ts';
import { streamBody } from '../http/turns.interceptor.ts';
import { SETUP, type CoordinatorSetup } from '../setup.ts';
import { EventStreams } from './event-stream.ts';

const KEY_HEADER = 'idempotency-key';
const IdempotencyKey = Text.min(1).max(255).optional();

const Key = createParamDecorator((_data, context) =>
  parseInput(IdempotencyKey, requestIn(context).headers[KEY_HEADER], 'Idempotency-Key'),
);

const Starts = (summary: string) =>
  applyDecorators(
    Answers(summary, Evaluation, 201),
    ApiHeader({
      name: KEY_HEADER,
      required: false,
      description: 'A repeat with this key answers with the same evaluation',
    }),
  );

@Controller()
export class EvaluationsController {
  constructor(
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
    private readonly streams: EventStreams,
  ) {}

  @Route('POST evaluations', 'member')
  @Starts('Starts a round robin')
  submit(@Api() api: Api, @Body(EvaluationRequest) body: EvaluationRequest, @Key() key?: string) {
    return api.evaluations.submit(body, key);
  }

  @Route('POST evaluations/judge', 'member')
  @Starts('Starts a judging: each bot against each opponent, with a pass mark')
  judge(@Api() api: Api, @Body(JudgeRequest) body: JudgeRequest, @Key() key?: string) {
    return api.evaluations.judge(body, key);
  }

  @Route('POST evaluations/compare', 'member')
  @Starts('Starts a comparison, which plays until it has a verdict')
  compare(@Api() api: Api, @Body(CompareRequest) body: CompareRequest, @Key() key?: string) {
    return api.evaluations.compare(body, key);
  }

  @Route('POST evaluations/tune', 'member')
  @Starts("Starts a search of a bot's parameters, which ends in a comparison")
  tune(@Api() api: Api, @Body(TuneRequest) body: TuneRequest, @Key() key?: string) {
    return api.evaluations.tune(body, key);
  }

  @Route('POST evaluations/list', 'member')
  @ApiConsumes(NDJSON_TYPE)
  @ApiBody({ description: 'One such object on each line', schema: inlineSchema(ListedMatch) })
  @Starts('Starts a list of matches, unless any of its lines is bad')
  submitList(
    @Api() api: Api,
    @Query(ListRequest) query: ListRequest,
    @Req() request: FastifyRequest,
    @Key() key?: string,
  ) {
    return api.evaluations.submitList(query, streamBody(request, this.setup.quotas), key);
  }

  @Route('GET evaluations', 'reader')
  @Answers('Evaluations, newest first', pageOf(EvaluationListing))
  list(@Api() api: Api, @Query(PageQuery) query: PageQuery) {
    return api.evaluations.list(query);
  }

  @Route('GET evaluations/:id', 'reader')
  @Answers('An evaluation with its standings so far', Evaluation)
  get(@Api() api: Api, @Id() id: string) {
    return api.evaluations.get(id);
  }

  @Route('GET evaluations/:id/progress', 'reader')
  @Answers('How far an evaluation is; cheap to ask often', EvaluationProgress)
  progress(@Api() api: Api, @Id() id: string) {
    return api.evaluations.progress(id);
  }

  @Route('GET evaluations/:id/events', 'reader')
  @Answers('Server-sent `progress` events, until the evaluation stops', 'text/event-stream')
  @ApiResponse({
    status: 204,
    description: 'It has stopped, and `Last-Event-ID` is its last event',
  })
  async events(@Id() id: string, @Res() reply: FastifyReply): Promise<void> {
    const stream = await this.streams.open(id, reply.request);
    // The second keeps nginx from holding events back.
    const headers = { 'cache-control': 'no-store', 'x-accel-buffering': 'no' };
    // Only 204 tells an EventSource to stop connecting, and is no error.
    await (stream ? reply.type('text/event-stream') : reply.status(204))
      .headers(headers)
      .send(stream);
  }

  @Route('GET evaluations/:id/verdicts', 'reader')
  @Answers("A judging's verdicts so far, in the order of its bots", pageOf(Verdict))
  verdicts(@Api() api: Api, @Id() id: string, @Query(PageQuery) query: PageQuery) {
    return api.evaluations.verdicts(id, query);
  }

  @Route('GET evaluations/:id/regressions', 'reader')
  @Answers(
    'In a comparison with opponents, what the baseline won and the candidate lost',
    pageOf(Regression),
  )
  regressions(@Api() api: Api, @Id() id: string, @Query(PageQuery) query: PageQuery) {
    return api.evaluations.regressions(id, query);
  }

  @Route('GET evaluations/:id/standings', 'reader')
  @Answers('The figures of the matches that pass some filters, or of each group of them', Breakdown)
  standings(@Api() api: Api, @Id() id: string, @Query(BreakdownQuery) query: BreakdownQuery) {
    return api.evaluations.standings(id, query);
  }

  @Route('GET evaluations/:id/standings.csv', 'reader')
  @Answers('Its standings as CSV; for an admin, with owners', 'text/csv')
  async standingsCsv(@Api() api: Api, @Id() id: string) {
    return asCsv(await api.evaluations.standingsCsv(id));
  }

  @Route('GET evaluations/:id/attributes', 'reader')
  @Answers("The keys of its matches' and their seats' attributes", AttributeKeys)
  attributes(@Api() api: Api, @Id() id: string) {
    return api.evaluations.attributes(id);
  }

  @Route('POST evaluations/:id/cancel', 'member')
  @Answers('Stops an evaluation and keeps its results', Evaluation)
  cancel(@Api() api: Api, @Id() id: string) {
    return api.evaluations.cancel(id);
  }

  @Route('POST evaluations/:id/resume', 'member')
  @Answers('Plays what a stopped evaluation lacks', Evaluation)
  resume(@Api() api: Api, @Id() id: string, @Body(ResumeRequest.default({})) body: ResumeRequest) {
    return api.evaluations.resume(id, body);
  }

  @Route('DELETE evaluations/:id', 'member')
  @Answers('Deletes an evaluation with its results and replays')
  delete(@Api() api: Api, @Id() id: string) {
    return api.evaluations.delete(id);
  }
}
