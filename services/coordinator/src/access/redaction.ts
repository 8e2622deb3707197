// A fault's message and a compiler's words come from the bot's source, so without the token only the
// kind of trouble shows.

import type {
  Evaluation,
  EvaluationProgress,
  Fault,
  LadderBot,
  Match,
  PublicReplay,
  Verdict,
} from '@ludus/contracts';

const WITHHELD = "the details need the server's token";

function redactFault<Full extends Fault>(fault: Full): Full {
  return { ...fault, message: WITHHELD, source: undefined };
}

export function redactProgress<Full extends EvaluationProgress>(progress: Full): Full {
  if (progress.status !== 'rejected') return progress;
  return { ...progress, error: `a bot or the game cannot play; ${WITHHELD}` };
}

export function redactVerdict(verdict: Verdict): Verdict {
  return {
    ...verdict,
    problem: verdict.problem && WITHHELD,
    buildOutput: verdict.buildOutput && WITHHELD,
    firstFault: verdict.firstFault && redactFault(verdict.firstFault),
  };
}

export function redactEvaluation(evaluation: Evaluation): Evaluation {
  const standings = evaluation.summary.standings.map((standing) => ({
    ...standing,
    firstFault: standing.firstFault && redactFault(standing.firstFault),
  }));
  const summary = { ...evaluation.summary, standings };
  if (summary.tuning?.firstFault)
    summary.tuning = { ...summary.tuning, firstFault: redactFault(summary.tuning.firstFault) };
  return { ...redactProgress(evaluation), summary };
}

export function redactLadderBot<Full extends LadderBot>(bot: Full): Full {
  const { problem, standing } = bot;
  return {
    ...bot,
    problem: problem && WITHHELD,
    standing: standing && {
      ...standing,
      firstFault: standing.firstFault && redactFault(standing.firstFault),
    },
  };
}

export function redactMatch(match: Match): Match {
  return {
    ...match,
    seats: match.seats.map((seat) => ({ ...seat, fault: seat.fault && redactFault(seat.fault) })),
  };
}

export function redactReplay(replay: PublicReplay): PublicReplay {
  return {
    ...replay,
    faults: replay.faults.map(redactFault),
    substitutions: replay.substitutions.map((substitution) => ({
      ...substitution,
      reason: WITHHELD,
    })),
  };
}
