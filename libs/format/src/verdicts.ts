// A comparison's verdict in plain sentences, for the terminal and the web alike.

import type { CompareSpec, Comparison, Evaluation, Hypotheses } from '@ludus/contracts';
import { MIN_SAMPLES, deviationsOf } from '@ludus/stats/few-samples';
import { playedAllCases, unitOf } from './differences.ts';
import { count, counted, countedMatches, percent } from './text.ts';

export type Compared = Evaluation & { readonly spec: CompareSpec; readonly comparison: Comparison };

export function asCompared(evaluation: Evaluation): Compared | undefined {
  const { spec, summary } = evaluation;
  const { comparison } = summary;
  return spec.kind === 'compare' && comparison ? { ...evaluation, spec, comparison } : undefined;
}

export const inUnit = (elo: number, { model }: Hypotheses) =>
  `${elo} ${model === 'normalized' ? 'nElo' : 'Elo'}`;

/** One of a comparison's hypotheses. A game for one has no Elo, and its bounds are in the spread between seeds. */
export const describeHypothesis = (
  elo: number,
  { test, seats }: Pick<CompareSpec, 'test' | 'seats'>,
) =>
  seats === 1
    ? `${Number(deviationsOf(elo).toPrecision(2))} standard deviations`
    : inUnit(elo, test);

/** Samples that all have one result have no variance, and so no interval, nElo or LOS worth showing. */
export const hasSpread = (counts: readonly number[]) => counts.filter(Boolean).length > 1;

export const describeLos = (los: number) =>
  los > 0.999 ? 'over 99.9%' : los < 0.001 ? 'under 0.1%' : percent(los);

const chance = (share: number) => `${Number((100 * share).toPrecision(6))}%`;

function whyInconclusive({ status, spec, comparison }: Compared): string {
  const { matches, distinct, llr, upperBound } = comparison;
  const played = countedMatches(matches);
  if (status === 'running') return `It is still running, after ${played}.`;
  if (status !== 'finished') return `It stopped after ${played}.`;
  if (comparison.overturned) return `Its ${played} do not decide it.`;
  if (playedAllCases(spec, comparison)) {
    const tooFew =
      distinct < MIN_SAMPLES ? `, and it takes ${MIN_SAMPLES} to find a bot stronger` : '';
    return `It has played all ${counted(matches / 2, 'case')}${tooFew}. The difference on this set is below.`;
  }
  const { book } = spec.conditions;
  if (
    book &&
    'counts' in comparison &&
    comparison.counts.reduce((sum, each) => sum + each, 0) >= book.count
  )
    return `It has played all ${counted(book.count, 'opening')} of its book, and one that is played again is no new evidence. The difference on this book is below.`;
  if (llr > upperBound)
    return `It leads, but ${distinct} different ${distinct === 1 ? 'sample is' : 'samples are'} too few to tell. Deterministic bots need a start that varies with the seed, as --openings gives.`;
  return matches < spec.maxMatches
    ? 'The bots only repeat matches that they have played.'
    : `It reached its limit of ${played}.`;
}

/** What it found, and how sure that is. The bots' names are in it as they are. */
export function describeVerdict(compared: Compared): [string, string] {
  const { spec, comparison } = compared;
  const { test, entrants } = spec;
  const { verdict, opponents, measure, provisional } = comparison;
  const [candidate = '', baseline = ''] = entrants.map(({ name }) => name);
  const how = measure ? ' in the relative difference of their scores' : '';
  const than = `than ${baseline}${opponents ? ' against these opponents' : how}`;
  const botWith = (lead: number) =>
    lead === 0
      ? 'An equal bot'
      : `A bot that ${lead > 0 ? 'leads' : 'trails'} by ${describeHypothesis(Math.abs(lead), spec)}`;
  if (verdict === 'inconclusive')
    return [`It is not known whether ${candidate} is stronger ${than}.`, whyInconclusive(compared)];
  if (verdict === 'stronger') {
    const claim = test.elo0 < 0 ? `not ${describeHypothesis(-test.elo0, spec)} weaker` : 'stronger';
    return [
      `${candidate} is ${claim} ${than}.`,
      `${botWith(test.elo0)} passes this test at most ${chance(test.alpha)} of the time.`,
    ];
  }
  const high = measure ? comparison.relativeDifference.high : comparison.eloHigh;
  const weaker = high !== null && high < 0 && !provisional ? ', and looks weaker' : '';
  const margin = test.elo0 > 0 ? ` by ${describeHypothesis(test.elo1, spec)}` : '';
  return [
    `${candidate} is not stronger ${than}${margin}${weaker}.`,
    `${botWith(test.elo1)} fails this test at most ${chance(test.beta)} of the time.`,
  ];
}

/** Why the baseline is the one that it is, and what became of an earlier verdict. */
export function explainVerdict({ spec, comparison }: Compared): string[] {
  const { rejected, entrants } = spec;
  const notes = [];
  if (comparison.unseenRate !== undefined) {
    const oneIn = count(Number((1 / comparison.unseenRate).toPrecision(2)));
    notes.push(
      `The differences are small, so that holds unless a far larger one, such as a failure, comes on fewer than 1 in ${oneIn} ${unitOf(spec)}s.`,
    );
  }
  const { cases, book } = spec.conditions;
  if (spec.tuning !== undefined && (cases ?? book))
    notes.push(
      `These are half of the ${cases ? 'cases' : 'openings'}. The tuning played only the other half.`,
    );
  if (rejected) {
    const why = rejected.map(({ version, evaluation }) => `version ${version} in ${evaluation}`);
    notes.push(
      `The baseline is ${entrants[1]?.name ?? ''}, the newest earlier version that was not rejected.` +
        (why.length > 0 ? ` Found not stronger: ${why.join(', ')}.` : ''),
    );
  }
  if (comparison.overturned) {
    notes.push(
      `Overturned: it was stored as "${comparison.overturned}", which the count of all its samples does not bear out.`,
    );
  }
  return notes;
}

/** Whether its estimates lean towards a bound, as they do where that ended the test. */
export const stoppedAtBound = ({ verdict, overturned }: Comparison) =>
  verdict !== 'inconclusive' && !overturned;

/** The different samples behind each of its figures. */
export const samplesOf = ({ opponents, distinct }: Comparison) =>
  opponents?.map(({ opponent, distinct }) => ({ bot: opponent, distinct })) ?? [
    { bot: '', distinct },
  ];
