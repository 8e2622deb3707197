import type { LogEntry, Match, PlayedRepeat, PublicReplay, Repeat } from '@ludus/contracts';
import type * as z from 'zod';
import type { Visibility } from '../visibility.ts';
import { SHOWN, builder, listOf } from './builder.ts';
import { FAULT, details, showFault } from './faults.ts';

/** A replay and a log know the bots only by their seats. */
export interface MatchView {
  readonly visibility: Visibility;
  readonly match: Pick<Match, 'seats'>;
}

const seesSeat = ({ visibility, match }: MatchView, seat: number) =>
  visibility.seesBot(match.seats[seat]?.bot);

export const showMatchSeed = (seed: number, { seesMatchSeeds }: Visibility) =>
  seesMatchSeeds ? seed : null;

const showSeats = listOf(
  builder<Match['seats'][number], Visibility>({
    bot: SHOWN,
    rank: SHOWN,
    score: SHOWN,
    rounds: SHOWN,
    gaveUp: SHOWN,
    strayTurn: SHOWN,
    substitutions: SHOWN,
    fault: (fault, visibility, { bot }) => showFault(fault, visibility.seesBot(bot)),
    parameters: (values, visibility, { bot }) => (visibility.seesBot(bot) ? values : undefined),
  }),
);

export const showMatch = builder<Match, Visibility>({
  id: SHOWN,
  evaluation: SHOWN,
  pairing: SHOWN,
  sample: SHOWN,
  rotation: SHOWN,
  turns: SHOWN,
  actionHash: SHOWN,
  worker: SHOWN,
  attempt: SHOWN,
  line: SHOWN,
  tag: SHOWN,
  options: SHOWN,
  seed: showMatchSeed,
  seats: showSeats,
});

const showSeatFault = builder<PublicReplay['faults'][number], boolean>({
  ...FAULT,
  seat: SHOWN,
  excused: SHOWN,
  malformed: SHOWN,
  gaveUp: SHOWN,
});

const showSubstitution = builder<PublicReplay['substitutions'][number], MatchView>({
  seat: SHOWN,
  turn: SHOWN,
  reason: (reason, view, { seat }) => details(reason, seesSeat(view, seat)),
});

export const showReplay = builder<PublicReplay, MatchView>({
  format: SHOWN,
  cpuMicros: SHOWN,
  logsDropped: SHOWN,
  // An action's shape is its game's own, and all moves are public.
  turns: (turns) => turns,
  faults: (faults, view) => faults.map((fault) => showSeatFault(fault, seesSeat(view, fault.seat))),
  substitutions: listOf(showSubstitution),
});

type Entry = z.infer<typeof LogEntry>;

const showEntry = builder<Entry>({ seat: SHOWN, turn: SHOWN, text: SHOWN });

export const showLogs = (logs: readonly Entry[], view: MatchView): Entry[] =>
  logs.filter(({ seat }) => seesSeat(view, seat)).map((entry) => showEntry(entry, view));

const showWaiting = builder<Extract<Repeat, { status: 'waiting' }>>({ status: SHOWN });

/** Its error is in Ludus's own words, and never a worker's. */
const showFailed = builder<Extract<Repeat, { status: 'failed' }>>({ status: SHOWN, error: SHOWN });

const showPlayed = builder<PlayedRepeat, MatchView>({
  status: SHOWN,
  fromTurn: SHOWN,
  same: SHOWN,
  firstDifference: SHOWN,
  seats: (seats, { visibility }) => showSeats(seats, visibility),
  replay: showReplay,
  logs: showLogs,
});

export function showRepeat(repeat: Repeat, view: MatchView): Repeat {
  switch (repeat.status) {
    case 'waiting':
      return showWaiting(repeat, view);
    case 'failed':
      return showFailed(repeat, view);
    case 'played':
      return showPlayed(repeat, view);
  }
}
