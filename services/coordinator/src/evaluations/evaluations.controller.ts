import {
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
  type LudusApi,
  type Page,
} from '@ludus/contracts';
import {
  Body,
  Controller,
  Delete,
  Get,
  Headers,
  HttpCode,
  Inject,
  Post,
  Query,
  Req,
  Res,
} from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiHeader } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Authorized, NeedsToken, Public } from '../access/access.guard.ts';
import { redactEvaluation, redactProgress, redactVerdict } from '../access/redaction.ts';
import { Id } from '../http/id-param.ts';
import { LIST_ROUTE, streamBody } from '../http/ndjson.ts';
import { Answers, openApiSchema } from '../http/openapi.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';
import { streamProgress } from './event-stream.ts';

const IdempotencyKey = Text.min(1).max(255).optional();

const Repeatable = () =>
  ApiHeader({
    name: 'idempotency-key',
    required: false,
    description: 'A repeat with this key answers with the same evaluation',
  });

@Controller('evaluations')
export class EvaluationsController {
  constructor(
    @Inject(API) private readonly api: LudusApi,
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
  ) {}

  @Post()
  @NeedsToken()
  @Repeatable()
  @Answers('Starts a round robin', Evaluation, 201)
  submit(
    @Body({ schema: EvaluationRequest }) request: EvaluationRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<Evaluation> {
    return this.api.submit(request, parseInput(IdempotencyKey, key, 'Idempotency-Key'));
  }

  @Post('judge')
  @NeedsToken()
  @Repeatable()
  @Answers('Starts a judging: each bot against each opponent, with a pass mark', Evaluation, 201)
  judge(
    @Body({ schema: JudgeRequest }) request: JudgeRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<Evaluation> {
    return this.api.judge(request, parseInput(IdempotencyKey, key, 'Idempotency-Key'));
  }

  @Post('compare')
  @NeedsToken()
  @Repeatable()
  @Answers('Starts a comparison, which plays until it has a verdict', Evaluation, 201)
  compare(
    @Body({ schema: CompareRequest }) request: CompareRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<Evaluation> {
    return this.api.compare(request, parseInput(IdempotencyKey, key, 'Idempotency-Key'));
  }

  @Post('tune')
  @NeedsToken()
  @Repeatable()
  @Answers("Starts a search of a bot's parameters, which ends in a comparison", Evaluation, 201)
  tune(
    @Body({ schema: TuneRequest }) request: TuneRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<Evaluation> {
    return this.api.tune(request, parseInput(IdempotencyKey, key, 'Idempotency-Key'));
  }

  @Post(LIST_ROUTE)
  @NeedsToken()
  @Repeatable()
  @ApiConsumes(NDJSON_TYPE)
  @ApiBody({ description: 'One such object on each line', schema: openApiSchema(ListedMatch) })
  @Answers('Starts a list of matches, unless any of its lines is bad', Evaluation, 201)
  submitList(
    @Query({ schema: ListRequest }) query: ListRequest,
    @Req() request: FastifyRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<Evaluation> {
    const ndjson = streamBody(request, this.setup.quotas);
    return this.api.submitList(query, ndjson, parseInput(IdempotencyKey, key, 'Idempotency-Key'));
  }

  @Get()
  @Public()
  @Answers('Evaluations, newest first', pageOf(EvaluationListing))
  async list(
    @Query({ schema: PageQuery }) query: PageQuery,
    @Authorized() authorized: boolean,
  ): Promise<Page<EvaluationListing>> {
    const page = await this.api.listEvaluations(query);
    return authorized ? page : { ...page, items: page.items.map(redactProgress) };
  }

  @Get(':id')
  @Public()
  @Answers('An evaluation with its standings so far', Evaluation)
  async get(@Id() id: string, @Authorized() authorized: boolean): Promise<Evaluation> {
    const evaluation = await this.api.getEvaluation(id);
    return authorized ? evaluation : redactEvaluation(evaluation);
  }

  @Get(':id/progress')
  @Public()
  @Answers('How far an evaluation is; cheap to ask often', EvaluationProgress)
  async progress(@Id() id: string, @Authorized() authorized: boolean): Promise<EvaluationProgress> {
    const progress = await this.api.getProgress(id);
    return authorized ? progress : redactProgress(progress);
  }

  @Get(':id/events')
  @Public()
  @Answers('Server-sent `progress` events, until the evaluation stops', 'text/event-stream')
  async events(
    @Id() id: string,
    @Authorized() authorized: boolean,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const stream = await streamProgress(() => this.progress(id, authorized));
    // The second keeps nginx from holding events back.
    const headers = { 'cache-control': 'no-store', 'x-accel-buffering': 'no' };
    await reply.type('text/event-stream').headers(headers).send(stream);
  }

  @Get(':id/verdicts')
  @Public()
  @Answers("A judging's verdicts so far, in the order of its bots", pageOf(Verdict))
  async verdicts(
    @Id() id: string,
    @Query({ schema: PageQuery }) query: PageQuery,
    @Authorized() authorized: boolean,
  ): Promise<Page<Verdict>> {
    const page = await this.api.listVerdicts(id, query);
    return authorized ? page : { ...page, items: page.items.map(redactVerdict) };
  }

  @Get(':id/regressions')
  @Public()
  @Answers(
    'In a comparison with opponents, what the baseline won and the candidate lost',
    pageOf(Regression),
  )
  regressions(
    @Id() id: string,
    @Query({ schema: PageQuery }) query: PageQuery,
  ): Promise<Page<Regression>> {
    return this.api.listRegressions(id, query);
  }

  @Post(':id/cancel')
  @NeedsToken()
  @HttpCode(200)
  @Answers('Stops an evaluation and keeps its results', Evaluation)
  cancel(@Id() id: string): Promise<Evaluation> {
    return this.api.cancel(id);
  }

  @Post(':id/resume')
  @NeedsToken()
  @HttpCode(200)
  @Answers('Plays what a stopped evaluation lacks', Evaluation)
  resume(
    @Id() id: string,
    @Body({ schema: ResumeRequest.default({}) }) request: ResumeRequest,
  ): Promise<Evaluation> {
    return this.api.resume(id, request);
  }

  @Delete(':id')
  @NeedsToken()
  @HttpCode(204)
  @Answers('Deletes an evaluation with its results and replays', undefined, 204)
  delete(@Id() id: string): Promise<void> {
    return this.api.deleteEvaluation(id);
  }
}
