import { PROBE_PATHS } from '@ludus/telemetry';
import { Controller, Get, Inject, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Allow } from '../http/route.ts';
import { SETUP, type CoordinatorSetup } from '../setup.ts';

@Controller()
@ApiExcludeController()
export class ProbesController {
  constructor(@Inject(SETUP) private readonly setup: CoordinatorSetup) {}

  @Get(PROBE_PATHS)
  @Allow('member', 'worker', 'visitor')
  async probe(@Res() reply: FastifyReply): Promise<void> {
    const { status, contentType, body } = await this.setup.probes.answer(
      reply.request.routeOptions.url ?? '',
      reply.request.headers.authorization,
    );
    await reply.status(status).type(contentType).send(body);
  }
}
