// A user's game inside the host: on the main thread, outside any isolate, and under the watchdog.

import type { Conditions } from '@ludus/contracts';
import {
  BrokenRules,
  checkConformance,
  seatCountsOf,
  type Conformance,
  type GameCatalog,
} from '@ludus/games';
import {
  GAME_FUNCTIONS,
  forIsolate,
  jsonHttpProtocol,
  jsonProtocol,
  matchSteps,
} from '@ludus/match';
import { evaluateGame, type GameCode } from '@ludus/programs/for-hosts';
import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { GAUGE, SEED_RADIX, type Frame, type RefereeOrder, type Replies } from '../wire.ts';
import { setBusy } from './guard.ts';

const LOG_LENGTH = 2000;
const CONFORMANCE_ROUNDS = 25;
/** A slow game gets fewer rounds. */
const CONFORMANCE_MS = 3000;

export class OwnGames {
  private calls = 0;
  private seed = 0;
  private log = '';
  private match: ReturnType<typeof matchSteps> | undefined;

  constructor(
    private readonly games: GameCatalog,
    private readonly gauge: Int32Array,
  ) {}

  learn(code: GameCode): void {
    const { gauge } = this;
    const tail = new Writable({
      write: (chunk, _encoding, done) => {
        this.log = (this.log + String(chunk)).slice(-LOG_LENGTH);
        done();
      },
    });
    const { callMs } = code.outline.limits;
    const game = evaluateGame(code, new Console(tail), {
      enter: (name) => {
        gauge[GAUGE.gameFunction] = GAME_FUNCTIONS.indexOf(name);
        gauge[GAUGE.gameCallMs] = callMs;
        gauge[GAUGE.gameCalls] = ++this.calls;
      },
      leave: () => {
        gauge[GAUGE.gameCalls] = ++this.calls;
      },
    });
    this.games.addCode(code.hash, game);
  }

  readonly beginMatch = (seed: number): void => {
    this.seed = seed;
    this.log = '';
    this.gauge[GAUGE.seedHigh] = Math.floor(seed / SEED_RADIX);
    this.gauge[GAUGE.seedLow] = seed % SEED_RADIX;
  };

  /** The frame for an error, if a game caused it. */
  blame(error: unknown): Frame | undefined {
    if (!(error instanceof BrokenRules)) return undefined;
    const logged = this.log && `\nThe last that it logged:\n${this.log.trimEnd()}`;
    return { kind: 'broken', problem: error.message + logged, seed: this.seed };
  }

  referee(order: RefereeOrder): Replies['referee'] {
    if ('start' in order) {
      const { conditions, start } = order;
      setBusy(this.gauge, true);
      this.beginMatch(start.seed);
      const carriedBy = {
        function: forIsolate(jsonProtocol) ?? jsonProtocol,
        lines: jsonProtocol,
        http: jsonHttpProtocol,
      };
      const protocols = order.transports.map((kind) => carriedBy[kind]);
      this.match = matchSteps({
        ...start,
        protocols,
        game: this.games.requireCode(conditions).rules,
      });
    }
    const step = 'answer' in order ? this.match?.next(order.answer) : this.match?.next();
    if (!step) throw new Error('no match is under way');
    if (step.done) setBusy(this.gauge, false);
    return step;
  }

  conform(conditions: Conditions): Conformance[] {
    const game = this.games.requireCode(conditions);
    const counts = seatCountsOf(game.rules);
    setBusy(this.gauge, true);
    const reports = counts.map((seats) => {
      const stopAt = performance.now() + CONFORMANCE_MS / counts.length;
      const anotherRound = (played: number) =>
        played < CONFORMANCE_ROUNDS && performance.now() < stopAt;
      const bench = { game, seats, options: conditions.options };
      return checkConformance(bench, { anotherRound, onSeed: this.beginMatch });
    });
    setBusy(this.gauge, false);
    return reports;
  }
}
