import { ServiceError, type Conditions, type GameVersion } from '@ludus/contracts';
import { JSON_PROTOCOLS } from '@ludus/match';
import { chess } from './chess/index.ts';
import { connect4 } from './connect4/index.ts';
import { crissCross } from './criss-cross/index.ts';
import { filler } from './filler/index.ts';
import { fruitbots } from './fruitbots/index.ts';
import type { GameFacts, PlayableGame } from './game.ts';
import { hive } from './hive/index.ts';
import { factsOf } from './own/outline.ts';
import { poker, pokerTable } from './poker/index.ts';
import { ugi } from './ugi/index.ts';
import { uno } from './uno/index.ts';

/** When a game's `rulesVersion` rises, its earlier rules stay in this list, so that their replays still verify. */
export const BUNDLED_GAMES: readonly PlayableGame[] = [
  fruitbots,
  filler,
  crissCross,
  hive,
  poker,
  pokerTable,
  connect4,
  uno,
  chess,
  ugi,
].map((game: PlayableGame) =>
  game.needsReferee ? game : { ...game, protocols: [...game.protocols, ...JSON_PROTOCOLS] },
);

/** Which rules a match was played under. A user's game may share its name with a bundled one. */
export type GameKey = Pick<Conditions, 'game' | 'gameHash' | 'rulesVersion'>;

/** The bundled games, and the users' games that its owner has added. */
export class GameCatalog {
  private readonly facts = new Map<string, GameFacts>();
  private readonly code = new Map<string, PlayableGame>();

  constructor(readonly bundled: readonly PlayableGame[] = BUNDLED_GAMES) {}

  /** Each bundled game, under its newest rules. */
  get latest(): PlayableGame[] {
    return this.bundled.filter((game) => game === this.findBundled(game.rules.name));
  }

  /** For new work, under its newest rules. */
  findBundled(name: string): PlayableGame | undefined {
    return this.bundled
      .filter(({ rules }) => rules.name === name.toLowerCase())
      .sort((one, other) => other.rules.rulesVersion - one.rules.rulesVersion)[0];
  }

  /** None of the game's code runs. */
  addFacts({ hash, outline }: GameVersion): GameFacts {
    const facts = factsOf(outline, hash);
    this.facts.set(hash, facts);
    return facts;
  }

  /** Whoever looks the game up may then run it in this process. */
  addCode(hash: string, game: PlayableGame): void {
    this.code.set(hash, game);
  }

  findFacts(key: GameKey): GameFacts | undefined {
    return this.facts.get(key.gameHash ?? '') ?? this.findCode(key);
  }

  findCode({ game, gameHash, rulesVersion }: GameKey): PlayableGame | undefined {
    if (gameHash !== undefined) return this.code.get(gameHash);
    return this.bundled.find(
      ({ rules }) => rules.name === game && rules.rulesVersion === rulesVersion,
    );
  }

  requireFacts(key: GameKey): GameFacts {
    return this.findFacts(key) ?? this.requireCode(key);
  }

  requireCode(key: GameKey): PlayableGame {
    const game = this.findCode(key);
    if (game) return game;
    throw new ServiceError(
      `this Ludus does not have version ${key.rulesVersion} of the rules of ${key.game}`,
    );
  }
}
