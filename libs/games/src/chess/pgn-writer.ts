import { positions, type OptionValues, type Replay } from '@ludus/match';
import { winnerOf } from '../engines/ending.ts';
import { withDepth } from '../engines/search-output.ts';
import { describeEnding, moverAt } from './drawing.ts';
import { START_FEN, parseFen, playUci } from './fen.ts';
import { rules, type Reason, type State } from './rules.ts';
import { makeSan } from './san.ts';

export type PgnTags = Readonly<Record<string, string | undefined>>;
type Played = Pick<Replay, 'turns' | 'faults' | 'assessments' | 'openingTurns' | 'cpuMicros'>;

const LINE_LENGTH = 79;
/** In the words of the PGN standard. */
const TERMINATIONS: Partial<Record<Reason, string>> = {
  resignation: 'adjudication',
  'level-scores': 'adjudication',
  'max-moves': 'adjudication',
  timeout: 'time forfeit',
  illegal: 'rules infraction',
  crash: 'abandoned',
  memory: 'abandoned',
};

export const pgnResult = (winner: number | undefined) =>
  winner === undefined ? '1/2-1/2' : winner === 0 ? '1-0' : '0-1';

/** `words` are those of the moves. A tag has one line, and no word is broken. */
export function makePgn(tags: PgnTags, words: readonly string[]): string {
  const head = Object.entries(tags).flatMap(([name, value]) =>
    value === undefined
      ? []
      : `[${name} "${value.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ').replace(/["\\]/g, '\\$&')}"]`,
  );
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.pop();
    if (last === undefined) lines.push(word);
    else if (last.length + word.length < LINE_LENGTH) lines.push(`${last} ${word}`);
    else lines.push(last, word);
  }
  return `${head.join('\n')}\n\n${lines.join('\n')}\n\n`;
}

/** The score from the mover's side, the depth, and the time. */
function commentOn(state: State, turn: number, replay: Played): string {
  if (turn <= (replay.openingTurns ?? 0)) return 'book';
  const assessment = state.assessments[turn - 1];
  const time = `${((replay.cpuMicros[moverAt(state, turn - 1)]?.[turn] ?? 0) / 1e6).toFixed(3)}s`;
  return assessment ? `${withDepth(assessment)} ${time}` : time;
}

/** A match as a game in PGN. `tags` come first, and must have the seven that every game has. */
export function pgnOfMatch(
  tags: PgnTags,
  match: { options: OptionValues; seed: number },
  replay: Played,
): string {
  const state = [...positions(rules, { ...match, seats: 2 }, replay)].at(-1)?.state as State;
  const { firstFen, chess960, moves, bookPlies, ending } = state;
  if (!ending) throw new Error('the replay stops before its match has ended');
  let position = parseFen(firstFen, chess960);
  const words = moves.flatMap((text, ply) => {
    const played = playUci(position, text, chess960);
    if (!played) throw new Error(`the move ${text} cannot be made again`);
    const number = position.turn === 0 ? '.' : ply === 0 && '...';
    const move = (number ? `${position.fullmove}${number} ` : '') + makeSan(position, played);
    const end = ply === moves.length - 1 ? `, ${describeEnding(ending)}` : '';
    position = played.next;
    return [move, `{${commentOn(state, ply + 1 - bookPlies, replay)}${end}}`];
  });
  if (moves.length === 0) words.push(`{${describeEnding(ending)}}`);
  const more = {
    ...(chess960 && { Variant: 'Chess960' }),
    ...(firstFen !== START_FEN && { SetUp: '1', FEN: firstFen }),
    PlyCount: String(moves.length),
    Termination: TERMINATIONS[ending.reason] ?? 'normal',
  };
  return makePgn({ ...tags, ...more }, [...words, pgnResult(winnerOf(ending))]);
}
