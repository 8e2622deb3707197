// The questions that are put to the engine which referees a UGI match.

import type { Conditions } from '@ludus/contracts';
import { ugiParts as ugi } from '@ludus/games';
import type { Answer, MatchStart, Message, Seat } from '@ludus/match';
import { Doubt, Suspicion } from '../doubt.ts';
import { engineSetupOf } from '../match-record.ts';
import type { Player } from '../table/player.ts';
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
export interface Ruling {
  readonly mover: Seat;
  readonly ending: ugi.Ending | null;
  readonly legal: readonly string[] | undefined;
  /** Its words, if it did not take the last move. */
  readonly complaint: string | undefined;
}

/** For one match. */
export class RefereeEngine {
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

  async rulingOn(view: ugi.EngineView, isStart = false): Promise<Ruling> {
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
