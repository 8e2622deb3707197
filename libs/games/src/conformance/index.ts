// The conformance suite: what every game must do, whether it is bundled or a user's own.

import { BrokenRules } from '../own/complete.ts';
import { ATTRIBUTES, CHECKS, ENDS, PICTURE, secrecyProblems, type Evidence } from './checks.ts';
import {
  playAtRandom,
  somePositions,
  trialsOf,
  type TrialMatch,
  type TrialSetup,
} from './matches.ts';

export { seatCountsOf } from './matches.ts';

const KEEPS_SECRETS = 'shows no seat what redeal says is hidden from it';

export interface Finding {
  readonly check: string;
  readonly seats: number | null;
  /** The first that was found. */
  readonly problem: string | null;
  readonly seed: number | null;
}

export interface Conformance {
  readonly matches: number;
  readonly substitutions: number;
  /** If a match cannot be finished, the other checks are not made. */
  readonly findings: readonly Finding[];
}

export interface SuiteOptions {
  /** Each has seeds of its own. There are as many as this asks for, and at least one. */
  readonly anotherRound?: (roundsPlayed: number) => boolean;
  /** The game's code is about to be called for this match. */
  readonly onSeed?: (seed: number) => void;
  /** Played elsewhere, by bots that make only legal moves. */
  readonly orderly?: readonly TrialMatch[];
}

function firstProblem(look: () => Iterable<string | undefined>): string | undefined {
  try {
    for (const problem of look()) if (problem !== undefined) return problem;
    return undefined;
  } catch (error) {
    if (error instanceof BrokenRules) return error.message;
    throw error;
  }
}

export function checkConformance(setup: TrialSetup, suite: SuiteOptions = {}): Conformance {
  const { game, seats } = setup;
  const failures = new Map<string, { problem: string; seed: number | null }>();
  const run = (check: string, seed: number | null, look: () => Iterable<string | undefined>) => {
    const problem = failures.has(check) ? undefined : firstProblem(look);
    if (problem !== undefined) failures.set(check, { problem, seed });
  };
  const orderlyStates: unknown[] = [];
  let [matches, substitutions] = [0, 0];

  function examine(seed: number, orderly: boolean, play: () => TrialMatch): void {
    suite.onSeed?.(seed);
    run(ENDS, seed, () => {
      const match = play();
      const evidence: Evidence = { game, match, orderly, states: somePositions(game.rules, match) };
      matches++;
      substitutions += match.replay.substitutions.length;
      if (orderly) orderlyStates.push(...evidence.states);
      for (const [check, look] of CHECKS) run(check, seed, () => look(evidence));
      return [];
    });
  }

  for (const match of suite.orderly ?? []) examine(match.seed, true, () => match);
  for (
    let round = 0;
    round === 0 || (!failures.has(ENDS) && suite.anotherRound?.(round));
    round++
  ) {
    for (const trial of trialsOf(seats, round))
      examine(trial.seed, trial.orderly, () => playAtRandom(setup, trial));
  }

  const checks = failures.has(ENDS)
    ? [ENDS]
    : [...CHECKS.keys()].filter(
        (check) =>
          (check !== ATTRIBUTES || game.rules.attributes !== undefined) &&
          (check !== PICTURE || game.drawSvg !== undefined),
      );
  if (game.rules.redeal && !failures.has(ENDS)) {
    checks.push(KEEPS_SECRETS);
    run(KEEPS_SECRETS, null, () => secrecyProblems(game.rules, orderlyStates, seats));
  }
  const findings = checks.map((check) => ({
    check,
    seats,
    ...(failures.get(check) ?? { problem: null, seed: null }),
  }));
  return { matches, substitutions, findings };
}
