// A UGI match. The engine that referees is a process of its own, which plays no move. The usual match loop runs the
// match: each move is put to the referee before the loop gets it, so that the rules have their answers at hand.

import { ugiParts as ugi } from '@ludus/games';
import {
  OpeningError,
  excerpt,
  gameReferee,
  openingDraws,
  openingIn,
  randomBelow,
  type Answer,
  type Exchange,
  type Game,
  type MatchStart,
  type Turn,
} from '@ludus/match';
import type { Conditions } from '@ludus/contracts';
import { GameError } from '@ludus/programs';
import type { Player } from '../table/player.ts';
import type { Gather } from '../table/pool.ts';
import type { TableReferee } from '../table/table.ts';
import { RefereeFailure, quoted } from './failure.ts';
import { RefereeEngine, type Ruling } from './ugi-engine.ts';

/** The moves so far, and the ruling on them. */
interface Position {
  readonly view: ugi.EngineView;
  readonly ruling: Ruling;
  /** How many of the last moves the side to move has made itself. */
  readonly inARow: number;
}

async function advance(engine: RefereeEngine, { view, ruling, inARow }: Position, move: string) {
  const after = { ...view, moves: [...view.moves, move] };
  const next = await engine.rulingOn(after);
  const keepsTurn = next.mover === ruling.mover && !next.ending;
  return { view: after, ruling: next, inARow: keepsTurn ? inARow + 1 : 0 };
}

async function drawOpening(
  engine: RefereeEngine,
  from: Position,
  { seed, openings = 0 }: MatchStart,
) {
  if (openings > 0 && !engine.listsMoves)
    throw new OpeningError(
      '--openings needs a referee that lists its moves (docs/reference/engines.md). Give a --book instead',
    );
  for (const draws = openingDraws(seed, openings); ;) {
    const random = draws.next().value;
    const turns: Turn[] = [];
    for (let position = from; !position.ruling.ending;) {
      if (turns.length === openings) return { position, turns };
      const { mover, legal = [] } = position.ruling;
      const move = legal.toSorted()[randomBelow(random, legal.length)] ?? '';
      turns.push(mover === 0 ? [move, null] : [null, move]);
      position = await advance(engine, position, move);
    }
  }
}

const keptTurn = (move: string) =>
  new RefereeFailure(
    `leaves the turn with the side that played ${quoted(move)}, which is either the rule or its way with an illegal move. If the sides always take turns, give --set movesPerTurn=1, and else the most moves that a side can make in a row`,
  );

async function playMatch(
  engine: RefereeEngine,
  start: MatchStart,
  carry: (exchange: Exchange) => Promise<Answer>,
  signal: AbortSignal,
) {
  const view = ugi.viewOfOpening(openingIn(start.options));
  const first = await engine.rulingOn(view, true);
  if (first.ending ?? first.complaint) {
    const why = first.complaint ? `says ${quoted(first.complaint)}` : 'says that the game is over';
    throw new OpeningError(`at ${quoted(ugi.positionCommand(view))}, the referee ${why}`);
  }
  const drawn = await drawOpening(engine, { view, ruling: first, inARow: 0 }, start);
  let { position } = drawn;
  let refusal: string | undefined;

  async function whyRefused(move: string): Promise<string | undefined> {
    if (position.ruling.legal?.includes(move) === false) return 'the referee does not list it';
    const next = await advance(engine, position, move);
    const { complaint } = next.ruling;
    if (complaint !== undefined) return `the referee says ${quoted(complaint)}`;
    // An engine may also pass over a move that it does not know.
    if (!engine.listsMoves && next.inARow > 0) {
      const { movesPerTurn } = start.options;
      if (movesPerTurn === null) throw keptTurn(move);
      if (next.inARow >= Number(movesPerTurn))
        return `after ${next.inARow} in a row, it is still its turn (the option movesPerTurn)`;
    }
    position = next;
    return undefined;
  }

  const rules: Game<ugi.State, string> = {
    ...ugi.rules,
    toAct: () => [position.ruling.mover],
    whyIllegal: (_state, _seat, move) =>
      refusal && `${JSON.stringify(excerpt(move, 40))} is not legal: ${refusal}`,
    outcome: (state) => ugi.outcomeOf(position.ruling.ending ?? state.ending),
    attributes: (state) => ({
      match: { ending: (position.ruling.ending ?? state.ending)?.reason ?? '' },
    }),
  };
  const ask = async (exchange: Exchange) => {
    const answer = await carry(exchange);
    const isMove = !exchange.starts && exchange.message.reply !== 'none' && !answer.fault;
    const reading = isMove && ugi.readSearch(answer.reply);
    if (reading && 'action' in reading) refusal = await whyRefused(reading.action);
    return answer;
  };
  return gameReferee(rules, drawn.turns).play(start, ask, signal);
}

export const ugiReferee = (gather: Gather<Player>, conditions: Conditions): TableReferee => ({
  async play(start, ask, signal, { careful }) {
    const [player] = (await gather(careful)) as [Player];
    const engine = new RefereeEngine(player);
    // With a limit in nodes it is on no clock, and on one core.
    player.sit(0, start.seed, careful, { pace: { nodes: 1, cores: 1 } });
    try {
      await engine.greet(conditions, start);
      const played = await playMatch(engine, start, ask, signal);
      await player.leave([]);
      return played;
    } catch (error) {
      void player.close();
      if (!(error instanceof RefereeFailure)) throw error;
      throw new GameError(conditions.game, `its referee ${error.message}`, start.seed);
    }
  },
});
