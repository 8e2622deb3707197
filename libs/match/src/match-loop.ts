import { Clock, hearsLimit, limitFor, toMicros, type Phase } from './clock.ts';
import {
  SILENCE,
  type Answer,
  type Exchange,
  type MatchSetup,
  type PlayedMatch,
  type Steps,
} from './exchange.ts';
import { excerpt, type Fault } from './fault.ts';
import { keepAttributes } from './game-attributes.ts';
import type {
  Announcement,
  AnyAction,
  Assessment,
  Game,
  Outcome,
  Random,
  Seat,
  Turn,
} from './game.ts';
import { keepLog } from './log-tail.ts';
import { drawOpening } from './opening.ts';
import type { Conversation, Message } from './protocol.ts';
import { CHANCE_STREAM, SUBSTITUTE_STREAM, createRandom, randomBelow } from './random.ts';
import { REPLAY_FORMAT, type Replay, type SeatFault } from './replay.ts';
import { retell } from './retell.ts';

interface Player {
  readonly seat: Seat;
  readonly conversation: Conversation;
  readonly clock: Clock;
  /** Its prompts say how long it may think. */
  readonly hearsLimit: boolean;
  readonly legalActions: () => readonly AnyAction[] | undefined;
  readonly log: ReturnType<typeof keepLog>;
  readonly cpuMicros: number[];
  stoppedBy: Fault | undefined;
}

const isAction = (action: AnyAction | null) => action !== null;
const illegal = (reason: string): Fault => ({ kind: 'illegal', message: excerpt(reason) });

/**
 * Not written in place: V8 puts a function that is assigned to a property among its long-lived objects,
 * and this one would keep a whole finished match there.
 */
function keepingDraws(random: Random, draws: number[]): Random {
  return () => {
    const draw = random();
    draws.push(draw);
    return draw;
  };
}

class Match {
  private readonly game: Game;
  private readonly state: unknown;
  private readonly players: readonly Player[];
  private readonly noActions: readonly (AnyAction | null)[];
  private readonly chance: Random;
  private readonly start: string;
  private readonly draws: number[] = [];
  private readonly opening: readonly Turn[];
  private substituteRandom: Random | undefined;

  private turn = 0;
  private readonly turns: Turn[] = [];
  private openingTurns = 0;
  private readonly assessments: (Assessment | null)[] = [];
  private readonly faults: SeatFault[] = [];
  private faultsApplied = 0;
  private readonly substitutions: Replay['substitutions'][number][] = [];
  private readonly strayTurns: Partial<Record<Seat, number>> = {};
  private readonly unheard: Announcement[] = [];

  constructor(private readonly setup: MatchSetup) {
    const { game, options, protocols, seed, openings, matchId } = setup;
    const seats = protocols.length;
    this.game = game;
    this.opening =
      setup.opening ?? (openings ? drawOpening(game, { seats, options, seed }, openings) : []);
    this.chance = keepingDraws(createRandom(seed, CHANCE_STREAM), this.draws);
    this.state = game.setup(seats, options, this.chance);
    this.start = JSON.stringify(this.state);
    this.draws.length = 0;
    this.noActions = protocols.map(() => null);
    this.players = protocols.map((protocol, seat) => {
      const [alias, engine] = [setup.aliases?.[seat], setup.engines?.[seat]];
      const clock = new Clock(setup.timeControls?.[seat]);
      return {
        seat,
        conversation: protocol.converse({ seat, seats, options, matchId, alias, engine }),
        clock,
        hearsLimit: hearsLimit(clock, protocol.engine !== undefined),
        legalActions: () => game.legalActions?.(this.state, seat),
        log: keepLog(seat, setup),
        cpuMicros: [],
        stoppedBy: undefined,
      };
    });
  }

  *play(): Steps<PlayedMatch> {
    const { game, state, players } = this;
    for (const player of players) {
      const { conversation, seat } = player;
      const greeting = yield* this.tell(player, conversation.open(game.view(state, seat)));
      if (conversation.prepare) yield* this.tell(player, conversation.prepare(greeting));
    }
    this.applyFaults();

    let outcome = game.outcome(state);
    while (!outcome) {
      this.turn++;
      if (this.unheard.length > 0) yield* this.announce();
      // After a fault, the rest of the opening may no longer be legal.
      const drawn = this.faults.length === 0 ? this.opening[this.turn - 1] : undefined;
      if (drawn) {
        this.openingTurns++;
        outcome = this.endTurn([...drawn]);
        continue;
      }
      const actions = this.noActions.slice();
      // A bot that failed while listening changes who acts, so its fault is a turn of its own.
      const actors = this.faultsApplied === this.faults.length ? game.toAct(state) : [];
      // By index, since an iterator that lives across a `yield` is allocated, and stepped by calls.
      for (let index = 0, seat; (seat = actors.at(index)) !== undefined; index++) {
        const exchange = this.prompt(seat);
        if (exchange) actions[seat] = this.takeAnswer(exchange, yield exchange);
      }
      outcome = this.endTurn(actions);
    }

    yield* this.announce();
    for (const player of players)
      yield* this.tell(player, player.conversation.close?.(outcome) ?? []);
    const chance = `${this.start} ${this.draws.join()}`;
    const attributes = game.attributes && keepAttributes(game.attributes(state));
    return { outcome, replay: this.replay(), chance, strayTurns: this.strayTurns, attributes };
  }

  private playerIn(seat: Seat): Player {
    const player = this.players[seat];
    if (!player) throw new Error(`${this.game.name}: seat ${seat} cannot act`);
    return player;
  }

  /** Nothing if the seat cannot be asked. */
  private prompt(seat: Seat): Exchange | undefined {
    const { game, state } = this;
    const { stoppedBy, conversation, legalActions, clock, hearsLimit } = this.playerIn(seat);
    if (stoppedBy) {
      if (stoppedBy.kind !== 'illegal') throw new Error(`${game.name}: seat ${seat} cannot act`);
      // The rules forgive an illegal move, but this one was too long to read past.
      this.record(seat, stoppedBy);
      return undefined;
    }
    const limit = hearsLimit
      ? limitFor(
          clock,
          this.players.map((each) => each.clock),
        )
      : undefined;
    const message = conversation.prompt(game.view(state, seat), legalActions, limit);
    return { seat, message, budgetMs: clock.budgetMs('move') };
  }

  private takeAnswer(exchange: Exchange, answer: Answer): AnyAction | null {
    const player = this.playerIn(exchange.seat);
    return this.note(player, 'move', exchange, answer) ? this.judge(player, answer.reply) : null;
  }

  private endTurn(actions: (AnyAction | null)[]): Outcome | undefined {
    const { game, state } = this;
    if (this.applyFaults() && game.outcome(state)) actions.fill(null);
    const assessment = this.assessments[this.turn - 1] ?? undefined;
    if (actions.some(isAction))
      for (const told of game.apply(state, actions, this.chance, assessment))
        this.unheard.push(told);
    this.turns.push(actions);
    return game.outcome(state);
  }

  /** Returns the last reply. */
  private *tell(player: Player, messages: readonly Message[]): Steps<string> {
    const { seat, clock } = player;
    const phase = this.turn === 0 ? 'start' : 'listen';
    let answer = SILENCE;
    for (const message of messages) {
      if (player.stoppedBy) break;
      const budgetMs = clock.budgetMs(phase);
      const exchange: Exchange =
        phase === 'start' ? { seat, message, budgetMs, starts: true } : { seat, message, budgetMs };
      answer = yield exchange;
      this.note(player, phase, exchange, answer);
    }
    return answer.reply;
  }

  private *announce(): Steps<void> {
    for (const { to, event } of this.unheard.splice(0)) {
      for (const player of this.players) {
        if (player.conversation.hear && (to === 'all' || to.includes(player.seat))) {
          yield* this.tell(player, player.conversation.hear(event));
        }
      }
    }
  }

  /** Records an answer, and says whether it holds a reply. */
  private note(player: Player, phase: Phase, exchange: Exchange, answer: Answer): boolean {
    const { turn } = this;
    const { cpuMicros, clock } = player;
    const { cpuMs, log, stray } = answer;
    const fault = answer.fault && clock.explain(phase, answer.fault, cpuMs >= exchange.budgetMs);
    clock.charge(phase, cpuMs, exchange.message.reply !== 'none');
    while (cpuMicros.length < turn) cpuMicros.push(0);
    cpuMicros[turn] = (cpuMicros[turn] ?? 0) + toMicros(cpuMs);
    if (log) player.log.add(turn, log);
    if (stray) this.strayTurns[player.seat] ??= turn;
    if (!fault) return true;
    player.stoppedBy = fault;
    this.record(player.seat, fault);
    return false;
  }

  /** `action` is the one that was refused, if the fault is that. */
  private record(seat: Seat, fault: Fault, action?: AnyAction): void {
    const { game, state, turn } = this;
    const recorded = { ...fault, seat, turn };
    if (game.excuses?.(state, seat, fault)) this.faults.push({ ...recorded, excused: true });
    else if (action !== undefined && game.givesUp?.(state, seat, action))
      this.faults.push({ ...recorded, excused: true, gaveUp: true });
    else this.faults.push(recorded);
  }

  private judge({ seat, conversation }: Player, reply: string): AnyAction | null {
    const reading = conversation.read(reply);
    if ('unreadable' in reading) {
      const { unreadable, ...marks } = reading;
      return this.refuse(seat, { ...illegal(unreadable), ...marks });
    }
    const reason = this.game.whyIllegal(this.state, seat, reading.action);
    if (reason !== undefined) return this.refuse(seat, illegal(reason), reading.action);
    if (reading.assessment) {
      while (this.assessments.length < this.turn - 1) this.assessments.push(null);
      this.assessments.push(reading.assessment);
    }
    return reading.action;
  }

  private refuse(seat: Seat, fault: Fault, refused?: AnyAction): AnyAction | null {
    const { game, state, turn } = this;
    if (this.setup.onIllegal === 'forfeit' || game.excuses?.(state, seat, fault)) {
      this.record(seat, fault, refused);
      return null;
    }
    this.substitutions.push({ seat, turn, reason: fault.message });
    const random = (this.substituteRandom ??= createRandom(this.setup.seed, SUBSTITUTE_STREAM));
    if (game.substitute) return game.substitute(state, seat, random);
    const legal = game.legalActions?.(state, seat) ?? [];
    const action = legal[randomBelow(random, legal.length)];
    if (action === undefined) throw new Error(`${game.name} offers no action to substitute`);
    return action;
  }

  /** Every seat that failed in a turn is reported before any outcome is read, so none fails first. */
  private applyFaults(): boolean {
    if (this.faultsApplied === this.faults.length) return false;
    for (const fault of this.faults.slice(this.faultsApplied)) {
      this.unheard.push(...this.game.applyFault(this.state, fault.seat, fault, this.chance));
    }
    this.faultsApplied = this.faults.length;
    return true;
  }

  private replay(): Replay {
    return {
      format: REPLAY_FORMAT,
      turns: this.turns,
      cpuMicros: this.players.map((player) => player.cpuMicros),
      // A bot that quits on hearing the result has done nothing wrong.
      faults: this.faults.slice(0, this.faultsApplied),
      substitutions: this.substitutions,
      ...(this.openingTurns > 0 && { openingTurns: this.openingTurns }),
      ...(this.assessments.length > 0 && { assessments: this.assessments }),
      logs: this.players.flatMap((player) => player.log.entries),
    };
  }
}

/** The match loop of every game. It does no I/O: a driver answers each exchange that it yields. */
export function matchSteps(setup: MatchSetup): Steps<PlayedMatch> {
  return setup.retold ? retell(setup, setup.retold) : new Match(setup).play();
}

/** The driver for bots that answer at once, as isolates do. */
export function playSync(setup: MatchSetup, carry: (exchange: Exchange) => Answer): PlayedMatch {
  const steps = matchSteps(setup);
  let step = steps.next();
  while (!step.done) step = steps.next(carry(step.value));
  return step.value;
}
