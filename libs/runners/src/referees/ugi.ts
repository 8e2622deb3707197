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
  type Message,
  type Seat,
  type Turn,
} from '@ludus/match';
import type { Conditions } from '@ludus/contracts';
import { GameError } from '@ludus/programs';
import { Doubt, Suspicion } from '../doubt.ts';
import { engineSetupOf } from '../match-record.ts';
import type { Player } from '../table/player.ts';
import type { Gather } from '../table/pool.ts';
import type { TableReferee } from '../table/table.ts';
import { RefereeFailure, quoted } from './failure.ts';

const QUERY_MS = 10_000;
/** UGI has no way to ask whether a move is legal. An engine that has this option answers `query moves` too. */
const LISTS_MOVES = /^\s*option\s+name\s+QueryMoves\s/im;
const COMPLAINT = /^(?!\s*response\b).*\b(illegal|invalid)\b.*/im;

const RESULTS = new Map<string, ugi.Ending>([
  ['p1win', ugi.lossBy('rules', 1)],
  ['p2win', ugi.lossBy('rules', 0)],
  ['draw', ugi.drawBy('rules')],
]);

/** What the referee says of a position. */
interface Ruling {
  readonly mover: Seat;
  readonly ending: ugi.Ending | null;
  readonly legal: readonly string[] | undefined;
  /** Its words, if it did not take the last move. */
  readonly complaint: string | undefined;
}

/** The referee's process, for one match. */
class Rulings {
  listsMoves = false;

  constructor(private readonly player: Player) {}

  async greet(conditions: Conditions, { options }: MatchStart): Promise<void> {
    const engine = { ...engineSetupOf(conditions, this.player.declared), cores: 1 };
    const conversation = ugi.ugiProtocol.converse({ seat: 0, seats: 2, options, engine });
    let greeting = '';
    for (const message of conversation.open(ugi.viewOfOpening()))
      greeting = (await this.ask(message)).reply;
    for (const message of conversation.prepare?.(greeting) ?? []) await this.ask(message);
    this.listsMoves = LISTS_MOVES.test(greeting);
  }

  async on(view: ugi.EngineView, isStart = false): Promise<Ruling> {
    const questions = ['gameover', 'p1turn', ...(this.listsMoves ? ['moves'] : [])];
    const { responses, ...heard } = await this.query(questions, ugi.positionCommand(view));
    // One that lists its moves is sent no others, so only a book's position can be its complaint.
    const complaint = this.listsMoves && !isStart ? undefined : heard.complaint;
    const [isOver, isFirst] = questions.slice(0, 2).map((question, at) => {
      const response = responses[at]?.join(' ').toLowerCase() ?? '';
      if (response === 'true' || response === 'false') return response === 'true';
      throw new RefereeFailure(`answered "query ${question}" with ${quoted(response)}`);
    });
    const legal = responses[2];
    const ending = isOver && complaint === undefined ? await this.result(view) : null;
    if (!isOver && legal?.length === 0)
      throw new RefereeFailure('lists no move in a game that is not over');
    return { mover: isFirst ? 0 : 1, ending, legal, complaint };
  }

  /** The position is sent again, since some engines forget it at `isready`. */
  private async result(view: ugi.EngineView): Promise<ugi.Ending> {
    const { responses } = await this.query(['result'], ugi.positionCommand(view));
    const response = responses.join(' ').toLowerCase();
    const ending = RESULTS.get(response);
    if (ending) return ending;
    throw new RefereeFailure(`said that the game is over, with the result ${quoted(response)}`);
  }

  private async query(questions: readonly string[], ...before: string[]) {
    const queries = questions.map((question) => `query ${question}`);
    const { reply, log } = await this.ask(
      ugi.askUntil('readyok', ...before, ...queries, 'isready'),
    );
    const lines = reply.split('\n').map(ugi.wordsOf);
    const responses = lines.filter(([word]) => word === 'response').map((words) => words.slice(1));
    if (responses.length !== queries.length)
      throw new RefereeFailure(`did not give one response to each of ${queries.join(', ')}`);
    return { responses, complaint: COMPLAINT.exec(`${reply}\n${log}`)?.[0].trim() };
  }

  private async ask(message: Message): Promise<Answer> {
    const answer = await this.player
      .ask([], { seat: 0, message, budgetMs: QUERY_MS })
      .catch((error: unknown) => {
        throw error instanceof Suspicion ? new Doubt(error.message) : error;
      });
    if (!answer.fault) return answer;
    const [command = ''] = message.text.split('\n');
    const after =
      command.length > 100 ? `${command.slice(0, 20)} … ${command.slice(-70)}` : command;
    throw new RefereeFailure(`failed after ${JSON.stringify(after)}: ${answer.fault.message}`);
  }
}

/** The moves so far, and the ruling on them. */
interface Course {
  readonly view: ugi.EngineView;
  readonly ruling: Ruling;
  /** How many of the last moves the side to move has made itself. */
  readonly inARow: number;
}

async function advance(rulings: Rulings, { view, ruling, inARow }: Course, move: string) {
  const after = { ...view, moves: [...view.moves, move] };
  const next = await rulings.on(after);
  const keepsTurn = next.mover === ruling.mover && !next.ending;
  return { view: after, ruling: next, inARow: keepsTurn ? inARow + 1 : 0 };
}

async function drawOpening(rulings: Rulings, from: Course, { seed, openings = 0 }: MatchStart) {
  if (openings > 0 && !rulings.listsMoves)
    throw new OpeningError(
      '--openings needs a referee that lists its moves (docs/reference/engines.md). Give a --book instead',
    );
  for (const draws = openingDraws(seed, openings); ;) {
    const random = draws.next().value;
    const turns: Turn[] = [];
    for (let course = from; !course.ruling.ending;) {
      if (turns.length === openings) return { course, turns };
      const { mover, legal = [] } = course.ruling;
      const move = legal.toSorted()[randomBelow(random, legal.length)] ?? '';
      turns.push(mover === 0 ? [move, null] : [null, move]);
      course = await advance(rulings, course, move);
    }
  }
}

const keptTurn = (move: string) =>
  new RefereeFailure(
    `leaves the turn with the side that played ${quoted(move)}, which is either the rule or its way with an illegal move. If the sides always take turns, give --set movesPerTurn=1, and else the most moves that a side can make in a row`,
  );

async function playMatch(
  rulings: Rulings,
  start: MatchStart,
  carry: (exchange: Exchange) => Promise<Answer>,
  signal: AbortSignal,
) {
  const view = ugi.viewOfOpening(openingIn(start.options));
  const first = await rulings.on(view, true);
  if (first.ending ?? first.complaint) {
    const why = first.complaint ? `says ${quoted(first.complaint)}` : 'says that the game is over';
    throw new OpeningError(`at ${quoted(ugi.positionCommand(view))}, the referee ${why}`);
  }
  const drawn = await drawOpening(rulings, { view, ruling: first, inARow: 0 }, start);
  let { course } = drawn;
  let refusal: string | undefined;

  async function whyRefused(move: string): Promise<string | undefined> {
    if (course.ruling.legal?.includes(move) === false) return 'the referee does not list it';
    const next = await advance(rulings, course, move);
    const { complaint } = next.ruling;
    if (complaint !== undefined) return `the referee says ${quoted(complaint)}`;
    // An engine may also pass over a move that it does not know.
    if (!rulings.listsMoves && next.inARow > 0) {
      const { movesPerTurn } = start.options;
      if (movesPerTurn === null) throw keptTurn(move);
      if (next.inARow >= Number(movesPerTurn))
        return `after ${next.inARow} in a row, it is still its turn (the option movesPerTurn)`;
    }
    course = next;
    return undefined;
  }

  const rules: Game<ugi.State, string> = {
    ...ugi.rules,
    toAct: () => [course.ruling.mover],
    whyIllegal: (_state, _seat, move) =>
      refusal && `${JSON.stringify(excerpt(move, 40))} is not legal: ${refusal}`,
    outcome: (state) => ugi.outcomeOf(course.ruling.ending ?? state.ending),
    attributes: (state) => ({
      match: { ending: (course.ruling.ending ?? state.ending)?.reason ?? '' },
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
    const rulings = new Rulings(player);
    // With a limit in nodes it is on no clock, and on one core.
    player.sit(0, start.seed, careful, { pace: { nodes: 1, cores: 1 } });
    try {
      await rulings.greet(conditions, start);
      const played = await playMatch(rulings, start, ask, signal);
      await player.leave([]);
      return played;
    } catch (error) {
      void player.close();
      if (!(error instanceof RefereeFailure)) throw error;
      throw new GameError(conditions.game, `its referee ${error.message}`, start.seed);
    }
  },
});
