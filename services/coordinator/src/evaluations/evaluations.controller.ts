import {
  CompareRequest,
  Evaluation,
  EvaluationListing,
  EvaluationProgress,
  EvaluationRequest,
  InputError,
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
import { ApiBody, ApiConsumes, ApiHeader, ApiResponse } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Allow, Public, Who } from '../http/route.ts';
import { showPage } from '../../../../libs/ludus/src/access/answers/builder.ts';
import {
  showEvaluation,
  showListing,
  showProgress,
  showRegression,
  showVerdict,
} from '../../../../libs/ludus/src/access/answers/evaluations.ts';
import type { Caller } from '../../../../libs/ludus/src/access/caller.ts';
import { Id } from '../http/id-param.ts';
import { LIST_ROUTE, streamBody } from '../http/ndjson.ts';
import { inlineSchema } from '../http/openapi-schemas.ts';
import { Answers } from '../http/openapi.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';
import { EventStreams } from './event-stream.ts';

const IdempotencyKey = Text.min(1).max(255).optional();

const checked = (key?: string) => parseInput(IdempotencyKey, key, 'Idempotency-Key');

const Repeatable = () =>
  ApiHeader({
    name: 'idempotency-key',
    required: false,
    description: 'A repeat with this key answers with the same evaluation',
  });

const shown = async (caller: Caller, evaluation: Evaluation) =>
  showEvaluation(evaluation, await caller.visibilityOf(evaluation.id));

@Controller('evaluations')
export class EvaluationsController {
  constructor(
    @Inject(API) private readonly api: LudusApi,
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
    private readonly streams: EventStreams,
  ) {}

  @Post()
  @Allow('member')
  @Repeatable()
  @Answers('Starts a round robin', Evaluation, 201)
  async submit(
    @Who() caller: Caller,
    @Body({ schema: EvaluationRequest }) request: EvaluationRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<Evaluation> {
    return shown(caller, await caller.api.submit(request, checked(key)));
  }

  @Post('judge')
  @Allow('member')
  @Repeatable()
  @Answers('Starts a judging: each bot against each opponent, with a pass mark', Evaluation, 201)
  async judge(
    @Who() caller: Caller,
    @Body({ schema: JudgeRequest }) request: JudgeRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<Evaluation> {
    return shown(caller, await caller.api.judge(request, checked(key)));
  }

  @Post('compare')
  @Allow('member')
  @Repeatable()
  @Answers('Starts a comparison, which plays until it has a verdict', Evaluation, 201)
  async compare(
    @Who() caller: Caller,
    @Body({ schema: CompareRequest }) request: CompareRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<Evaluation> {
    return shown(caller, await caller.api.compare(request, checked(key)));
  }

  @Post('tune')
  @Allow('member')
  @Repeatable()
  @Answers("Starts a search of a bot's parameters, which ends in a comparison", Evaluation, 201)
  async tune(
    @Who() caller: Caller,
    @Body({ schema: TuneRequest }) request: TuneRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<Evaluation> {
    return shown(caller, await caller.api.tune(request, checked(key)));
  }

  @Post(LIST_ROUTE)
  @Allow('member')
  @Repeatable()
  @ApiConsumes(NDJSON_TYPE)
  @ApiBody({ description: 'One such object on each line', schema: inlineSchema(ListedMatch) })
  @Answers('Starts a list of matches, unless any of its lines is bad', Evaluation, 201)
  async submitList(
    @Who() caller: Caller,
    @Query({ schema: ListRequest }) query: ListRequest,
    @Req() request: FastifyRequest,
    @Headers('idempotency-key') key?: string,
  ): Promise<Evaluation> {
    const ndjson = streamBody(request, this.setup.quotas);
    return shown(caller, await caller.api.submitList(query, ndjson, checked(key)));
  }

  @Get()
  @Public()
  @Answers('Evaluations, newest first', pageOf(EvaluationListing))
  async list(
    @Query({ schema: PageQuery }) query: PageQuery,
    @Who() caller: Caller,
  ): Promise<Page<EvaluationListing>> {
    const { items, next } = await this.api.listEvaluations(query);
    const show = async (row: EvaluationListing) =>
      showListing(row, await caller.visibilityOfProgress(row));
    return { items: await Promise.all(items.map(show)), next };
  }

  @Get(':id')
  @Public()
  @Answers('An evaluation with its standings so far', Evaluation)
  async get(@Id() id: string, @Who() caller: Caller): Promise<Evaluation> {
    return shown(caller, await this.api.getEvaluation(id));
  }

  @Get(':id/progress')
  @Public()
  @Answers('How far an evaluation is; cheap to ask often', EvaluationProgress)
  async progress(@Id() id: string, @Who() caller: Caller): Promise<EvaluationProgress> {
    const progress = await this.api.getProgress(id);
    return showProgress(progress, await caller.visibilityOfProgress(progress));
  }

  @Get(':id/events')
  @Public()
  @Answers('Server-sent `progress` events, until the evaluation stops', 'text/event-stream')
  @ApiResponse({
    status: 204,
    description: 'It has stopped, and `Last-Event-ID` is its last event',
  })
  async events(
    @Id() id: string,
    @Who() caller: Caller,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const stream = await this.streams.open(id, request, async (progress) =>
      showProgress(progress, await caller.visibilityOfProgress(progress)),
    );
    // The second keeps nginx from holding events back.
    const headers = { 'cache-control': 'no-store', 'x-accel-buffering': 'no' };
    // Only 204 tells an EventSource to stop connecting, and is no error.
    await (stream ? reply.type('text/event-stream') : reply.status(204))
      .headers(headers)
      .send(stream);
  }

  @Get(':id/verdicts')
  @Public()
  @Answers("A judging's verdicts so far, in the order of its bots", pageOf(Verdict))
  async verdicts(
    @Id() id: string,
    @Query({ schema: PageQuery }) query: PageQuery,
    @Who() caller: Caller,
  ): Promise<Page<Verdict>> {
    const page = await this.api.listVerdicts(id, query);
    return showPage(page, showVerdict, await caller.visibilityOf(id));
  }

  @Get(':id/regressions')
  @Public()
  @Answers(
    'In a comparison with opponents, what the baseline won and the candidate lost',
    pageOf(Regression),
  )
  async regressions(
    @Id() id: string,
    @Query({ schema: PageQuery }) query: PageQuery,
    @Who() caller: Caller,
  ): Promise<Page<Regression>> {
    const page = await this.api.listRegressions(id, query);
    return showPage(page, showRegression, await caller.visibilityOf(id));
  }

  @Post(':id/cancel')
  @Allow('member')
  @HttpCode(200)
  @Answers('Stops an evaluation and keeps its results', Evaluation)
  async cancel(@Id() id: string, @Who() caller: Caller): Promise<Evaluation> {
    await caller.requireEvaluation(id);
    return shown(caller, await this.api.cancel(id));
  }

  @Post(':id/resume')
  @Allow('member')
  @HttpCode(200)
  @Answers('Plays what a stopped evaluation lacks', Evaluation)
  async resume(
    @Id() id: string,
    @Body({ schema: ResumeRequest.default({}) }) request: ResumeRequest,
    @Who() caller: Caller,
  ): Promise<Evaluation> {
    await caller.requireEvaluation(id);
    const evaluation = await caller.api.resume(id, request).catch(async (refusal: unknown) => {
      // It quotes the error, which may be about someone else's bot.
      const { status, error } = await this.progress(id, caller);
      if (status !== 'rejected') throw refusal;
      throw new InputError(`evaluation ${id} cannot be played: ${error ?? ''}`, 'conflict');
    });
    return shown(caller, evaluation);
  }

  @Delete(':id')
  @Allow('member')
  @HttpCode(204)
  @Answers('Deletes an evaluation with its results and replays', undefined, 204)
  async delete(@Id() id: string, @Who() caller: Caller): Promise<void> {
    await caller.requireEvaluation(id);
    await this.api.deleteEvaluation(id);
  }
}
