import {
  GameInfo,
  GameVersion,
  InputError,
  MAX_GAME_MB,
  OwnGameScript,
  Text,
  pageOf,
  type LudusApi,
  type Page,
} from '@ludus/contracts';
import { describeGame, describeVersion } from '@ludus/evaluations';
import { GameCatalog } from '@ludus/games';
import { Controller, Get, Inject, Param, Post, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import { AdminOnly, Public, Who } from '../http/route.ts';
import { showPage } from '../../../../libs/ludus/src/access/answers/builder.ts';
import { showGame, showGameScript, showGameVersion } from '../../../../libs/ludus/src/access/answers/games.ts';
import type { Caller } from '../../../../libs/ludus/src/access/caller.ts';
import { inlineSchema } from '../http/openapi-schemas.ts';
import { Answers } from '../http/openapi.ts';
import { API } from '../setup.ts';

const GameForm = z.object({ file: z.file().describe('A game as `ludus games add` packs it') });

async function readGameForm(request: FastifyRequest): Promise<Uint8Array> {
  // One byte over the limit is enough for the refusal that names it.
  const limits = { fileSize: MAX_GAME_MB * 2 ** 20 + 1 };
  const bytes = await request
    .file({ limits, throwFileSizeLimit: false })
    .then((part) => part?.toBuffer())
    .catch(() => undefined);
  if (!bytes) throw new InputError('send the game as the one file of a multipart/form-data form');
  return bytes;
}

@Controller('games')
export class GamesController {
  constructor(@Inject(API) private readonly api: LudusApi) {}

  @Get()
  @Public()
  @Answers('The bundled games, then those that were added', pageOf(GameInfo))
  async list(@Who() caller: Caller): Promise<Page<GameInfo>> {
    const added = await this.api.listGames();
    const items = [...new GameCatalog().latest.map(describeGame), ...added.map(describeVersion)];
    return showPage({ items, next: null }, showGame, await caller.visibility());
  }

  @Post()
  @AdminOnly()
  @ApiConsumes('multipart/form-data')
  @ApiBody({ schema: inlineSchema(GameForm) })
  @Answers("Adds a version of a user's game, whose code the workers will run", GameVersion, 201)
  async add(@Req() request: FastifyRequest, @Who() caller: Caller): Promise<GameVersion> {
    const version = await this.api.addGame(await readGameForm(request));
    return showGameVersion(version, await caller.visibility());
  }

  @Get(':game')
  @Public()
  @Answers(
    "A game's options, protocols and built-in bots; for a user's, by NAME or NAME@HASH",
    GameInfo,
  )
  async get(
    @Param('game', { schema: Text }) game: string,
    @Who() caller: Caller,
  ): Promise<GameInfo> {
    const bundled = new GameCatalog().findBundled(game);
    const info = bundled ? describeGame(bundled) : describeVersion(await this.api.findGame(game));
    return showGame(info, await caller.visibility());
  }

  @Get(':game/script')
  @Public()
  @Answers("A user's game as one script, from which a viewer recomputes positions", OwnGameScript)
  async script(
    @Param('game', { schema: Text }) game: string,
    @Who() caller: Caller,
  ): Promise<OwnGameScript> {
    return showGameScript(await this.api.readGameScript(game), await caller.visibility());
  }
}
