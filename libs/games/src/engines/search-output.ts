// What an engine prints while it searches.

import { excerpt, type Assessment, type Reading, type Replay } from '@ludus/match';

/** It is handed on to other engines, as one word of a command. */
const MOVE = /^[!-~]{1,100}$/;

export const wordsOf = (line: string) => line.trim().split(/\s+/);

function integerAfter(words: readonly string[], word: string, skipped = 0): number | undefined {
  const at = words.indexOf(word);
  const text = at < 0 ? '' : (words[at + 1 + skipped] ?? '');
  return /^[+-]?\d{1,9}$/.test(text) ? Number(text) + 0 : undefined;
}

/** Of the best line of play only. */
function assessmentIn(line: string): { assessment: Assessment; isBound: boolean } | undefined {
  const all = wordsOf(line);
  const words = all.includes('string') ? all.slice(0, all.indexOf('string')) : all;
  if (words[0] !== 'info' || (integerAfter(words, 'multipv') ?? 1) !== 1) return undefined;
  const [unit, value] = [words[words.indexOf('score') + 1], integerAfter(words, 'score', 1)];
  if (value === undefined || (unit !== 'cp' && unit !== 'mate')) return undefined;
  const depth = integerAfter(words, 'depth');
  return {
    assessment: {
      ...(unit === 'cp' ? { centipawns: value } : { mate: value }),
      ...(depth !== undefined && { depth }),
    },
    isBound: words.includes('lowerbound') || words.includes('upperbound'),
  };
}

/** The last exact score, or failing that the last bound. */
function lastAssessment(lines: readonly string[]): Assessment | undefined {
  let bound: Assessment | undefined;
  for (const line of lines.toReversed()) {
    const found = line.includes('score') ? assessmentIn(line) : undefined;
    if (found?.isBound === false) return found.assessment;
    bound ??= found?.assessment;
  }
  return bound;
}

export function readSearch(output: string): Reading<string> {
  const lines = output.trimEnd().split('\n');
  const last = lines.pop() ?? '';
  const [word, move = ''] = wordsOf(last);
  if (word === 'bestmove' && MOVE.test(move))
    return { action: move, assessment: lastAssessment(lines) };
  return {
    unreadable: `expected "bestmove" and a move, not ${JSON.stringify(excerpt(last.trim(), 100))}`,
  };
}

/** Such as "+0.35" or "-M3", from the side of the engine, or with `sign` -1 from its opponent's. */
export function describeAssessment(assessment: Assessment, sign = 1): string {
  if ('mate' in assessment)
    return `${(assessment.mate > 0 ? sign : -sign) > 0 ? '+' : '-'}M${Math.abs(assessment.mate)}`;
  const pawns = (sign * assessment.centipawns) / 100;
  return `${pawns > 0 ? '+' : ''}${(pawns + 0).toFixed(2)}`;
}

/** What follows a move in a list of them: that it was drawn at random, or what its engine thought of it. */
export function remarkOnMove(replay: Pick<Replay, 'openingTurns' | 'assessments'>, turn: number) {
  if (turn <= (replay.openingTurns ?? 0)) return ' (opening)';
  const assessment = replay.assessments?.[turn - 1];
  return assessment ? ` (${withDepth(assessment)})` : '';
}

export const withDepth = (assessment: Assessment) =>
  describeAssessment(assessment) + (assessment.depth === undefined ? '' : `/${assessment.depth}`);
