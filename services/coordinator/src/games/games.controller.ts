import { GameInfo, pageOf, type Page } from '@ludus/contracts';
import { describeGame, requireGame } from '@ludus/evaluation';
import { GAMES } from '@ludus/games';
import { Controller, Get, Param } from '@nestjs/common';
import { Public } from '../access/access.guard.ts';
import { Answers } from '../http/openapi.ts';

@Controller('games')
export class GamesController {
  @Get()
  @Public()
  @Answers('The games', pageOf(GameInfo))
  list(): Page<GameInfo> {
    return { items: GAMES.map(describeGame), next: null };
  }

  @Get(':game')
  @Public()
  @Answers("A game's options, protocols and built-in bots", GameInfo)
  get(@Param('game') game: string): GameInfo {
    return describeGame(requireGame(game));
  }
}
