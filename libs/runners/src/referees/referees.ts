import { InputError, type Conditions } from '@ludus/contracts';
import type { GameCatalog } from '@ludus/games';
import { gameReferee, type Referee } from '@ludus/match';
import { GameError } from '@ludus/programs';
import type { Entrants } from '../entrants.ts';
import { requireRoomForIsolates } from '../isolate/control.ts';
import { hostedReferee } from '../isolate/hosted-referee.ts';
import type { SlotPool } from '../isolate/slot.ts';
import type { Played } from '../match-record.ts';
import type { OwnGames } from '../own-games.ts';
import { isIsolate, isUrl, type PreparedBot, type PreparedBots } from '../prepared-bots.ts';
import type { Player } from '../table/player.ts';
import { Pool } from '../table/pool.ts';
import type { TableReferee } from '../table/table.ts';
import { programReferee } from './index.ts';
import { RefereeCell, hasReferee } from './referee-cell.ts';
import { ugiReferee } from './ugi.ts';

/** A referee that is a program. */
export interface BuiltReferee {
  readonly bot: PreparedBot;
  lend(signal: AbortSignal, work: (referee: TableReferee) => Promise<Played[]>): Promise<Played[]>;
}

interface Parts {
  readonly games: GameCatalog;
  readonly ownGames: OwnGames;
  readonly bots: PreparedBots;
  readonly slots: SlotPool;
  /** An engine that referees is opened and kept warm as a bot is. */
  readonly entrants: Entrants;
  readonly players: Pool<Player>;
}

const blameRefereeOf =
  (game: string) =>
  (error: unknown): never => {
    if (!(error instanceof InputError)) throw error;
    throw new GameError(game, `its referee cannot start: ${error.message}`, null);
  };

/** Finds who runs a game's matches: an engine, a program of the game's, or its rules. */
export class Referees {
  private readonly cells = new Pool<RefereeCell>();

  constructor(private readonly parts: Parts) {}

  /** Nothing unless the game's referee is a program. One that does not build is the game's failure, and no bot's. */
  async build(conditions: Conditions, stop: AbortSignal): Promise<BuiltReferee | undefined> {
    const { games, ownGames, bots, entrants, players } = this.parts;
    const blameGame = blameRefereeOf(conditions.game);
    if (conditions.refereeBot) {
      const { hash } = conditions.refereeBot;
      const engine = await entrants.prepare(conditions, hash, stop).catch(blameGame);
      // A key of its own, so that no bot ever gets a sandbox in which a referee has run.
      const source = { ...engine, key: `${engine.key} referee` };
      return {
        bot: engine.bot,
        lend: (signal, work) =>
          players.lend([source], signal, (gather) => work(ugiReferee(gather, conditions))),
      };
    }
    const { outline } = (await ownGames.read(conditions)) ?? {};
    if (!outline || !hasReferee(outline)) return undefined;
    const game = games.requireFacts(conditions);
    const built = await bots.get(game, outline.referee.program, stop).catch(blameGame);
    if (isIsolate(built) || isUrl(built))
      throw new Error(`the referee of ${outline.name} is no process`);
    const open = () => RefereeCell.open(outline, built, conditions).catch(blameGame);
    const source = { key: String(conditions.gameHash), open };
    return {
      bot: built,
      lend: (signal, work) =>
        this.cells.lend([source], signal, (gather) => work(programReferee(gather))),
    };
  }

  /** Builds it, and starts it if it is an engine. */
  async check(conditions: Conditions, stop: AbortSignal): Promise<void> {
    await this.build(conditions, stop);
    const { game, refereeBot } = conditions;
    if (refereeBot)
      await this.parts.entrants
        .check(conditions, refereeBot.hash, stop)
        .catch(blameRefereeOf(game));
  }

  /** Of a game that is no program. A user's runs in an isolate host. */
  async ofRules(conditions: Conditions): Promise<Referee> {
    const { games, ownGames, slots } = this.parts;
    const game = await ownGames.readScript(conditions);
    if (!game) return gameReferee(games.requireCode(conditions).rules);
    requireRoomForIsolates(0, 1);
    return hostedReferee(slots, conditions, game);
  }

  close(): Promise<void> {
    return this.cells.close();
  }
}
