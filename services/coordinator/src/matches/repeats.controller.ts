import { InputError, Repeat, RepeatQuery, nothingIf, type LudusApi } from '@ludus/contracts';
import { Repeats, createContext } from '@ludus/evaluations';
import { Controller, Get, HttpCode, Inject, Post, Query } from '@nestjs/common';
import { Public, Who } from '../http/route.ts';
import { showRepeat } from '../../../../libs/ludus/src/access/answers/matches.ts';
import { requireSeat, type Caller } from '../../../../libs/ludus/src/access/caller.ts';
import { Id } from '../http/id-param.ts';
import { Answers } from '../http/openapi.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';

/** No member's name has a line break. */
const VISITORS = '\nvisitors';

@Controller('matches/:id/repeat')
export class RepeatsController {
  private readonly repeats: Repeats;

  constructor(
    @Inject(API) private readonly api: LudusApi,
    @Inject(SETUP) { store, queue, quotas }: CoordinatorSetup,
  ) {
    this.repeats = new Repeats(createContext(store, queue, quotas));
  }

  @Post()
  @Public()
  @HttpCode(202)
  @Answers('Has a worker play a match again, for logs or a replay that were not kept', Repeat, 202)
  async request(
    @Id() id: string,
    @Query({ schema: RepeatQuery }) { fromTurn }: RepeatQuery,
    @Who() caller: Caller,
  ): Promise<Repeat> {
    const match = await this.api.getMatch(id);
    const visibility = await caller.visibilityOf(match.evaluation);
    // Whoever may see no log gains nothing from a repeat, unless the replay itself is gone.
    if (fromTurn > 0 || (await this.api.getReplay(id).catch(nothingIf('not-found')))) {
      if (caller.role === 'visitor') throw caller.lackOfToken();
      requireSeat(match, visibility);
    }
    const account = caller.isAdmin ? undefined : (caller.name ?? VISITORS);
    return showRepeat(await this.repeats.request(match, fromTurn, account), { visibility, match });
  }

  @Get()
  @Public()
  @Answers('How far that is, and then the match as it was played again', Repeat)
  async look(
    @Id() id: string,
    @Query({ schema: RepeatQuery }) { fromTurn }: RepeatQuery,
    @Who() caller: Caller,
  ): Promise<Repeat> {
    const match = await this.api.getMatch(id);
    const repeat = await this.repeats.look(match, fromTurn);
    if (!repeat) throw new InputError(`match ${id} has not been played again lately`, 'not-found');
    return showRepeat(repeat, { visibility: await caller.visibilityOf(match.evaluation), match });
  }
}
