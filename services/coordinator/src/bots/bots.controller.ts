import {
  BotDeletion,
  BotQuery,
  BotRecord,
  BotVersion,
  Build,
  CheckedVersion,
  ErasedPackages,
  LatestQuery,
  PageQuery,
  PlayedIn,
  PlayedInQuery,
  RecordQuery,
  pageOf,
} from '@ludus/contracts';
import { Controller, Param } from '@nestjs/common';
import { Answers, Api, Body, Bot, Game, Query, Route } from '../http/route.ts';

@Controller()
export class BotsController {
  @Route('GET bots', 'reader')
  @Answers('Versions of registered bots', pageOf(BotVersion))
  list(@Api() api: Api, @Query(BotQuery) query: BotQuery) {
    return api.bots.list(query);
  }

  @Route('GET bots/:game/:bot', 'reader')
  @Answers('The version that NAME, NAME@NUMBER or NAME@previous stands for', BotVersion)
  find(@Api() api: Api, @Param('game') game: string, @Bot() bot: string) {
    return api.bots.find(game, bot);
  }
}

@Controller()
export class BotRecordsController {
  @Route('GET bots/latest', 'reader')
  @Answers('The latest version of each bot, by game and name', pageOf(CheckedVersion))
  latest(@Api() api: Api, @Query(LatestQuery) query: LatestQuery) {
    return api.bots.latest(query);
  }

  @Route('GET bots/:game/:bot/versions', 'reader')
  @Answers("A bot's versions, newest first, and whether each builds", pageOf(CheckedVersion))
  versions(
    @Api() api: Api,
    @Game() game: string,
    @Bot() name: string,
    @Query(PageQuery) query: PageQuery,
  ) {
    return api.bots.versions(game, name, query);
  }

  @Route('GET bots/:game/:bot/record', 'reader')
  @Answers("A bot's results against each opponent, and its faults by kind", BotRecord)
  record(
    @Api() api: Api,
    @Game() game: string,
    @Bot() name: string,
    @Query(RecordQuery) query: RecordQuery,
  ) {
    return api.bots.record(game, name, query);
  }

  @Route('GET bots/:game/:bot/evaluations', 'reader')
  @Answers('The evaluations that a bot is in, newest first', pageOf(PlayedIn))
  playedIn(
    @Api() api: Api,
    @Game() game: string,
    @Bot() name: string,
    @Query(PlayedInQuery) query: PlayedInQuery,
  ) {
    return api.bots.playedIn(game, name, query);
  }

  @Route('GET bots/:game/:bot/build', 'member')
  @Answers("What a version's latest build said", Build)
  build(@Api() api: Api, @Game() game: string, @Bot() bot: string) {
    return api.bots.build(game, bot);
  }

  @Route('POST bots/:game/:bot/build', 'member')
  @Answers('Has a worker build a version, without playing it', Build, 202)
  check(@Api() api: Api, @Game() game: string, @Bot() bot: string) {
    return api.bots.check(game, bot);
  }

  @Route('DELETE bots/:game/:bot', 'member')
  @Answers("Erases a bot's source, logs, builds and name. Its results stay", BotDeletion)
  delete(@Api() api: Api, @Game() game: string, @Bot() name: string) {
    return api.bots.delete(game, name);
  }
}

@Controller()
export class ErasedPackagesController {
  @Route('POST packages/erased', 'member', 'worker')
  @Answers('Which of these packages were erased, so that their builds can go too', ErasedPackages)
  find(@Api() api: Api, @Body(ErasedPackages) packages: ErasedPackages) {
    return api.bots.findErased(packages);
  }
}
