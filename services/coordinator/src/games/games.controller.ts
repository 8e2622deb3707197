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
import { describeGame, describeVersion } from '@ludus/evaluation';
import { GAMES } from '@ludus/games';
import { Controller, Get, Inject, Param, Post, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import { AdminOnly, Public } from '../access/access.guard.ts';
import { Answers, openApiSchema } from '../http/openapi.ts';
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
  async list(): Promise<Page<GameInfo>> {
    const added = await this.api.listGames();
    return { items: [...GAMES.map(describeGame), ...added.map(describeVersion)], next: null };
  }

  @Post()
  @AdminOnly()
  @ApiConsumes('multipart/form-data')
  @ApiBody({ schema: openApiSchema(GameForm) })
  @Answers("Adds a version of a user's game, whose code the workers will run", GameVersion, 201)
  async add(@Req() request: FastifyRequest): Promise<GameVersion> {
    return this.api.addGame(await readGameForm(request));
  }

  @Get(':game')
  @Public()
  @Answers(
    "A game's options, protocols and built-in bots; for a user's, by NAME or NAME@HASH",
    GameInfo,
  )
  async get(@Param('game', { schema: Text }) game: string): Promise<GameInfo> {
    const bundled = GAMES.find(({ rules }) => rules.name === game.toLowerCase());
    return bundled ? describeGame(bundled) : describeVersion(await this.api.findGame(game));
  }

  @Get(':game/script')
  @Public()
  @Answers("A user's game as one script, from which a viewer recomputes positions", OwnGameScript)
  script(@Param('game', { schema: Text }) game: string): Promise<OwnGameScript> {
    return this.api.readGameScript(game);
  }
}
