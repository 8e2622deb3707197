// A fault's message and line come from the bot's source, so without the token only its kind and turn show.

import type { Evaluation, Fault, Match, PublicReplay } from '@ludus/contracts';

const WITHHELD = "the details need the server's token";

function redactFault<Full extends Fault>(fault: Full): Full {
  return { ...fault, message: WITHHELD, source: undefined };
}

export function redactEvaluation(evaluation: Evaluation): Evaluation {
  const standings = evaluation.summary.standings.map((standing) => ({
    ...standing,
    firstFault: standing.firstFault && redactFault(standing.firstFault),
  }));
  return { ...evaluation, summary: { ...evaluation.summary, standings } };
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
