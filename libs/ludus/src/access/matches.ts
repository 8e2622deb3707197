import {
  InputError,
  allPages,
  nothingIf,
  withheldTranscript,
  parseMatchId,
  type CsvQuery,
  type LogEntry,
  type Match,
  type MatchQuery,
  type PlayedRepeat,
  type PublicReplay,
  type Repeat,
  type RepeatQuery,
} from '@ludus/contracts';
import { Breakdowns, Matches, Repeats } from '@ludus/evaluations';
import { matchesCsv } from '@ludus/format';
import { CASE_OPTION, OPENING_OPTION } from '@ludus/match';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type * as z from 'zod';
import { SHOWN, builder, listOf, showPage } from './answers/builder.ts';
import { FAULT, details, showFault } from './answers/faults.ts';
import { forbidden, type Caller } from './caller.ts';
import type { Visibility } from './visibility.ts';

/** A replay and a log know the bots only by their seats. */
interface MatchView {
  readonly visibility: Visibility;
  readonly match: Pick<Match, 'seats'>;
}

const seesSeat = ({ visibility, match }: MatchView, seat: number) =>
  visibility.seesBot(match.seats[seat]?.bot);

export const showMatchSeed = (seed: number, { seesMatchSeeds }: Visibility) =>
  seesMatchSeeds ? seed : null;

/** `Matches` has read only those that the caller may see. */
const AS_READ: typeof SHOWN = SHOWN;

const showSeats = listOf(
  builder<Match['seats'][number], Visibility>({
    bot: SHOWN,
    rank: SHOWN,
    score: SHOWN,
    rounds: SHOWN,
    gaveUp: SHOWN,
    strayTurn: SHOWN,
    attributes: AS_READ,
    substitutions: SHOWN,
    fault: (fault, visibility, { bot }) => showFault(fault, visibility.seesBot(bot)),
    parameters: (values, visibility, { bot }) => (visibility.seesBot(bot) ? values : undefined),
  }),
);

const showMatch = builder<Match, Visibility>({
  id: SHOWN,
  evaluation: SHOWN,
  pairing: SHOWN,
  sample: SHOWN,
  rotation: SHOWN,
  turns: SHOWN,
  attributes: AS_READ,
  actionHash: SHOWN,
  worker: SHOWN,
  attempt: SHOWN,
  line: SHOWN,
  tag: SHOWN,
  // A case or an opening shows the board, as the seed does.
  options: (options, { seesMatchSeeds }) =>
    seesMatchSeeds || !(CASE_OPTION in options || OPENING_OPTION in options) ? options : undefined,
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

const showReplay = builder<PublicReplay, MatchView>({
  format: SHOWN,
  cpuMicros: SHOWN,
  logsDropped: SHOWN,
  openingTurns: SHOWN,
  // As in any game's PGN.
  assessments: (assessments) => assessments,
  // An action's shape is its game's own, and all moves are public.
  turns: (turns) => turns,
  faults: (faults, view) => faults.map((fault) => showSeatFault(fault, seesSeat(view, fault.seat))),
  substitutions: listOf(showSubstitution),
  // The inputs show the board, as the seed does.
  transcript: (transcript, { visibility }) =>
    visibility.seesMatchSeeds ? transcript : withheldTranscript(transcript),
  // A guess at the board, or at an engine's options, could be checked against them.
  inputs: (inputs, view) =>
    inputs.map((input, seat) =>
      view.visibility.seesMatchSeeds && seesSeat(view, seat) ? input : null,
    ),
});

type Entry = z.infer<typeof LogEntry>;

const showEntry = builder<Entry>({ seat: SHOWN, turn: SHOWN, text: SHOWN });

const showLogs = (logs: readonly Entry[], view: MatchView): Entry[] =>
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

function showRepeat(repeat: Repeat, view: MatchView): Repeat {
  switch (repeat.status) {
    case 'waiting':
      return showWaiting(repeat, view);
    case 'failed':
      return showFailed(repeat, view);
    case 'played':
      return showPlayed(repeat, view);
  }
}

/** No member's name has a line break. */
const VISITORS = '\nvisitors';

type StreamQuery = Omit<MatchQuery, 'limit'>;

function requireSeat({ match, visibility }: { match: Match; visibility: Visibility }): void {
  if (!match.seats.some(({ bot }) => visibility.seesBot(bot)))
    throw forbidden(`none of your bots played in match ${match.id}`);
}

export function matchMethods(caller: Caller) {
  const { stored, context, identity } = caller;
  const { store, kinds } = context;
  const repeats = new Repeats(context);

  const matchesFor = (visibility: Visibility) => new Matches(context, visibility.attributes);

  async function viewOf(id: string) {
    const visibility = await caller.visibilityOf(parseMatchId(id)?.evaluation ?? '');
    return { match: await matchesFor(visibility).get(id), visibility };
  }

  /** Reads a page at a time, as fast as the client takes them. */
  async function stream(
    id: string,
    visibility: Visibility,
    query: StreamQuery,
    header: string,
    format: (matches: Match[]) => string,
  ) {
    const unbroken = query.unbroken ?? (await stored.getProgress(id)).status === 'running';
    const matches = matchesFor(visibility);
    const pages = allPages(
      (page) => matches.list(id, { ...query, ...page, unbroken }),
      query.cursor,
    );
    // Before the status line is sent, so that a bad query is still an error.
    let page = await pages.next();
    async function* chunks() {
      yield header;
      for (; !page.done; page = await pages.next()) {
        yield format(page.value.map((match) => showMatch(match, visibility)));
        // SQLite answers without yielding, and other requests are waiting.
        await nextTurn();
      }
    }
    return chunks();
  }

  return {
    ...caller.allow(['reader'], {
      async list(id: string, query: MatchQuery) {
        const visibility = await caller.visibilityOf(id);
        return showPage(await matchesFor(visibility).list(id, query), showMatch, visibility);
      },
      ndjson: async (id: string, query: StreamQuery) =>
        stream(id, await caller.visibilityOf(id), query, '', (page) =>
          page.map((match) => `${JSON.stringify(match)}\n`).join(''),
        ),
      async csv(id: string, { attributes, ...query }: CsvQuery) {
        const { spec } = await store.evaluations.get(id);
        const game = await kinds.loadGame(store, spec.conditions);
        const visibility = await caller.visibilityOf(id);
        const keys = attributes
          ? await new Breakdowns(context, visibility.attributes).keys(id)
          : undefined;
        const { header, rows } = matchesCsv(spec, game?.rules, keys);
        return stream(id, visibility, query, query.cursor === undefined ? header : '', rows);
      },
      async get(id: string) {
        const { match, visibility } = await viewOf(id);
        return showMatch(match, visibility);
      },
      async replay(id: string) {
        const view = await viewOf(id);
        return showReplay(await stored.getReplay(id), view);
      },
      async requestRepeat(id: string, { fromTurn }: RepeatQuery) {
        const view = await viewOf(id);
        // Whoever may see no log gains nothing from a repeat, unless the replay itself is gone.
        if (fromTurn > 0 || (await stored.getReplay(id).catch(nothingIf('not-found')))) {
          if (identity.role === 'visitor') throw caller.refusal();
          requireSeat(view);
        }
        const account = caller.isAdmin ? undefined : (identity.name ?? VISITORS);
        return showRepeat(await repeats.request(view.match, fromTurn, account), view);
      },
      async getRepeat(id: string, { fromTurn }: RepeatQuery) {
        const view = await viewOf(id);
        const repeat = await repeats.look(view.match, fromTurn);
        if (repeat) return showRepeat(repeat, view);
        throw new InputError(`match ${id} has not been played again lately`, 'not-found');
      },
    }),
    ...caller.allow(['member'], {
      async logs(id: string) {
        const view = await viewOf(id);
        requireSeat(view);
        return showLogs(await stored.getLogs(id), view);
      },
    }),
  };
}
