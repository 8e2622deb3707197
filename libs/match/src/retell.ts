// One seat's messages in a stored match. Only the moves and times are stored, so the rules go through those, and
// the seat's protocol words each message again, in the order of the match loop. No bot decides anything.

import { Clock, hearsLimit, limitFor } from './clock.ts';
import type { MatchSetup, PlayedMatch, Retold, Steps } from './exchange.ts';
import type { Announcement, Seat } from './game.ts';
import type { Conversation, Message } from './protocol.ts';
import { CHANCE_STREAM, createRandom } from './random.ts';
import { applyTurn } from './replay.ts';

class Retelling {
  private readonly chance;
  private readonly state: unknown;
  private readonly clocks: Clock[];
  private readonly conversation: Conversation;
  private readonly isEngine: boolean;
  private turn = 0;
  private faultsApplied = 0;

  constructor(
    private readonly setup: MatchSetup,
    private readonly retold: Retold,
  ) {
    const { game, options, protocols, seed } = setup;
    const [{ seat }, seats] = [retold, protocols.length];
    const protocol = protocols[seat];
    if (!protocol) throw new Error(`there is no seat ${seat}`);
    const [alias, engine] = [setup.aliases?.[seat], setup.engines?.[seat]];
    this.chance = createRandom(seed, CHANCE_STREAM);
    this.state = game.setup(seats, options, this.chance);
    this.clocks = protocols.map((_, each) => new Clock(setup.timeControls?.[each]));
    this.conversation = protocol.converse({ seat, seats, options, alias, engine });
    this.isEngine = protocol.engine !== undefined;
  }

  *play(): Steps<PlayedMatch> {
    const { conversation, state } = this;
    const { seat, replay, outcome, stoppedAt = Infinity } = this.retold;
    const played = { outcome, replay: { ...replay, logs: [] }, chance: '', strayTurns: {} };
    const greeting = yield* this.tell(conversation.open(this.setup.game.view(state, seat)));
    yield* this.tell(conversation.prepare?.(greeting) ?? []);
    // A process is timed only while a reply is awaited.
    for (const [each, clock] of this.clocks.entries())
      clock.charge('start', 0, this.msOf(each) > 0);
    while (this.turn < stoppedAt) {
      yield* this.endTurn();
      if (this.turn === replay.turns.length) {
        yield* this.tell(conversation.close?.(outcome) ?? []);
        break;
      }
      this.turn++;
      yield* this.prompt();
    }
    return played;
  }

  private get faults() {
    return this.retold.replay.faults.filter(({ turn }) => turn === this.turn);
  }

  private msOf(seat: Seat): number {
    return (this.retold.replay.cpuMicros[seat]?.[this.turn] ?? 0) / 1000;
  }

  /** In the order in which they were asked. */
  private actors(): readonly Seat[] {
    const { replay } = this.retold;
    if (this.turn <= (replay.openingTurns ?? 0)) return [];
    const due = this.setup.game.toAct(this.state);
    const moved = (replay.turns[this.turn - 1] ?? []).flatMap((action, seat) =>
      action === null ? [] : seat,
    );
    const heard = [...new Set([...moved, ...this.faults.map(({ seat }) => seat)])];
    // Where an engine referees, the rules do not know whose turn it is.
    return heard.every((seat) => due.includes(seat)) ? due : heard;
  }

  private *prompt(): Steps<void> {
    const {
      clocks,
      state,
      setup: { game },
    } = this;
    const actors = this.actors();
    for (const [seat, clock] of clocks.entries())
      if (!actors.includes(seat)) clock.charge('listen', this.msOf(seat), false);
    for (const seat of actors) {
      const clock = clocks[seat];
      if (clock && seat === this.retold.seat) {
        const limit = hearsLimit(clock, this.isEngine) ? limitFor(clock, clocks) : undefined;
        const legalActions = () => game.legalActions?.(state, seat);
        yield* this.tell([this.conversation.prompt(game.view(state, seat), legalActions, limit)]);
      }
      clock?.charge('move', this.msOf(seat), true);
    }
  }

  private *endTurn(): Steps<void> {
    const { state, turn, chance, setup, retold } = this;
    const told: (readonly Announcement[])[] = [];
    const point = { state, turn, faults: this.faultsApplied };
    this.faultsApplied = applyTurn(setup.game, point, retold.replay, chance, (some) =>
      told.push(some),
    );
    for (const { to, event } of told.flat())
      if (to === 'all' || to.includes(retold.seat))
        yield* this.tell(this.conversation.hear?.(event) ?? []);
  }

  /** Returns the last reply. */
  private *tell(messages: readonly Message[]): Steps<string> {
    const { seat } = this.retold;
    const budgetMs = this.clocks[seat]?.budgetMs('start') ?? Infinity;
    let reply = '';
    for (const message of messages) ({ reply } = yield { seat, message, budgetMs });
    return reply;
  }
}

/** Of the answers, only an engine's to its greeting is read. */
export const retell = (setup: MatchSetup, retold: Retold) => new Retelling(setup, retold).play();
