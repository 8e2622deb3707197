// A comparison's verdict in plain sentences, for the terminal and the web alike.

import type { CompareSpec, Comparison, Evaluation, Hypotheses } from '@ludus/contracts';
import { countedMatches, percent } from './text.ts';

export type Compared = Evaluation & { readonly spec: CompareSpec; readonly comparison: Comparison };

export function asCompared(evaluation: Evaluation): Compared | undefined {
  const { spec, summary } = evaluation;
  const { comparison } = summary;
  return spec.kind === 'compare' && comparison ? { ...evaluation, spec, comparison } : undefined;
}

export const inUnit = (elo: number, { model }: Hypotheses) =>
  `${elo} ${model === 'normalized' ? 'nElo' : 'Elo'}`;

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
  if (llr > upperBound)
    return `It leads, but ${distinct} different ${distinct === 1 ? 'sample is' : 'samples are'} too few to tell. Deterministic bots need a board that varies with the seed.`;
  return matches < spec.maxMatches
    ? 'The bots only repeat matches that they have played.'
    : `It reached its limit of ${played}.`;
}

/** What it found, and how sure that is. The bots' names are in it as they are. */
export function describeVerdict(compared: Compared): [string, string] {
  const { test, entrants } = compared.spec;
  const { verdict, opponents, eloHigh, provisional } = compared.comparison;
  const [candidate = '', baseline = ''] = entrants.map(({ name }) => name);
  const than = `than ${baseline}${opponents ? ' against these opponents' : ''}`;
  const botWith = (lead: number) =>
    lead === 0
      ? 'An equal bot'
      : `A bot that ${lead > 0 ? 'leads' : 'trails'} by ${inUnit(Math.abs(lead), test)}`;
  if (verdict === 'inconclusive')
    return [`It is not known whether ${candidate} is stronger ${than}.`, whyInconclusive(compared)];
  if (verdict === 'stronger') {
    const claim = test.elo0 < 0 ? `not ${inUnit(-test.elo0, test)} weaker` : 'stronger';
    return [
      `${candidate} is ${claim} ${than}.`,
      `${botWith(test.elo0)} passes this test at most ${chance(test.alpha)} of the time.`,
    ];
  }
  const weaker = eloHigh < 0 && !provisional ? ', and looks weaker' : '';
  const margin = test.elo0 > 0 ? ` by ${inUnit(test.elo1, test)}` : '';
  return [
    `${candidate} is not stronger ${than}${margin}${weaker}.`,
    `${botWith(test.elo1)} fails this test at most ${chance(test.beta)} of the time.`,
  ];
}

/** Why the baseline is the one that it is, and what became of an earlier verdict. */
export function explainVerdict({ spec: { rejected, entrants }, comparison }: Compared): string[] {
  const notes = [];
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
