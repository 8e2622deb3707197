import { ErasedPackages, type LudusApi } from '@ludus/contracts';
import { Body, Controller, HttpCode, Inject, Post } from '@nestjs/common';
import { Allow } from '../http/route.ts';
import { Answers } from '../http/openapi.ts';
import { API } from '../setup.ts';

@Controller('packages/erased')
export class ErasedPackagesController {
  constructor(@Inject(API) private readonly api: LudusApi) {}

  @Post()
  @Allow('member', 'worker')
  @HttpCode(200)
  @Answers('Which of these packages were erased, so that their builds can go too', ErasedPackages)
  async find(
    @Body({ schema: ErasedPackages }) { hashes }: ErasedPackages,
  ): Promise<ErasedPackages> {
    return { hashes: await this.api.bots.erasedAmong(hashes) };
  }
}
