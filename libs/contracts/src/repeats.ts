// A match that is played again, for the logs or the replay that were not kept.

import { firstDifference, type LogEntry as Entry, type Replay } from '@ludus/match';
import * as z from 'zod';
import type { Conditions } from './conditions.ts';
import type { MatchResult } from './jobs.ts';
import { LogEntry, Match, PublicReplay, type SeatResult } from './matches.ts';

export const REPEAT_LOG_KB = 1024;

export const RepeatQuery = z.object({
  fromTurn: z.coerce
    .number()
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(0)
    .describe(`Each bot's log is kept from this turn on, until it passes ${REPEAT_LOG_KB} KB`),
});
export type RepeatQuery = z.infer<typeof RepeatQuery>;

const PlayedRepeat = z.object({
  status: z.literal('played'),
  fromTurn: z.int(),
  same: z.boolean().describe('It has the moves and the result of the stored match'),
  firstDifference: z
    .int()
    .nullable()
    .describe('The first turn whose moves differ; null also where the stored replay is gone'),
  seats: Match.shape.seats,
  replay: PublicReplay,
  logs: z.array(LogEntry),
});
export type PlayedRepeat = Omit<z.infer<typeof PlayedRepeat>, 'replay'> & { replay: PublicReplay };

export const Repeat = z.discriminatedUnion('status', [
  z.object({ status: z.literal('waiting') }),
  z.object({ status: z.literal('failed'), error: z.string() }),
  PlayedRepeat,
]);
export type Repeat = Exclude<z.infer<typeof Repeat>, { status: 'played' }> | PlayedRepeat;

export const conditionsOfRepeat = (conditions: Conditions, fromTurn: number): Conditions => ({
  ...conditions,
  limits: { ...conditions.limits, logKb: REPEAT_LOG_KB },
  logsFromTurn: fromTurn,
});

/** A fault's message may change without changing the match, and older stores have giving up as `illegal`. */
export const endingOf = (seats: readonly SeatResult[]) =>
  JSON.stringify(
    seats.map(({ rank, score, fault, gaveUp }) => [rank, score, gaveUp ? 'illegal' : fault?.kind]),
  );

export function toPlayedRepeat(
  stored: { readonly match: Match; readonly replay: PublicReplay | undefined },
  fromTurn: number,
  result: Pick<MatchResult, 'actionHash' | 'seats'>,
  { logs, ...replay }: Replay,
): PlayedRepeat {
  const { actionHash, seats } = stored.match;
  return {
    status: 'played',
    fromTurn,
    same: result.actionHash === actionHash && endingOf(result.seats) === endingOf(seats),
    firstDifference: (stored.replay && firstDifference(stored.replay.turns, replay.turns)) ?? null,
    seats: result.seats.map((seat, index) => ({
      ...seats[index],
      bot: seats[index]?.bot ?? '',
      ...seat,
    })),
    replay,
    logs: [...logs],
  };
}

/** Sorts entries by turn once, so that no turn searches them all. */
export function groupByTurn<Item extends { turn: number }>(items: readonly Item[]) {
  const groups: Item[][] = [];
  for (const item of items) (groups[item.turn] ??= []).push(item);
  return (turn: number): readonly Item[] => groups[turn] ?? [];
}

/** A cut that spares a character of several units leaves a log this much short of its limit. */
const CUT_SLACK = 3;

/** The turns of the entries of each seat whose log has reached the limit. */
function turnsOfFullLogs(logs: readonly Entry[], logKb: number): number[][] {
  const limit = logKb * 1024 - CUT_SLACK;
  // Within one turn, a process's log is cut by its bytes.
  const isCut = ({ text }: Entry) =>
    3 * text.length >= limit && new TextEncoder().encode(text).length >= limit;
  return [...new Set(logs.map(({ seat }) => seat))]
    .map((seat) => logs.filter((entry) => entry.seat === seat))
    .filter(
      (own) => own.reduce((sum, { text }) => sum + text.length, 0) >= limit || own.some(isCut),
    )
    .map((own) => own.map(({ turn }) => turn));
}

export interface LogSources {
  /** The one on show. */
  readonly replay: Pick<PublicReplay, 'turns'>;
  /** Null if they were dropped altogether. */
  readonly stored: readonly Entry[] | null;
  readonly logKb: number;
  readonly repeats: readonly Pick<PlayedRepeat, 'fromTurn' | 'replay' | 'logs'>[];
}

/** A match's logs, pieced together from the stored ones and those of its repeats. */
export class MatchLogs {
  /** The first turn in which a repeat played otherwise. Its logs from there on are of another match. */
  readonly partsAt: number | undefined;
  private readonly lastTurn: number;
  private readonly lastDropped: number;
  private readonly stored;
  private readonly spans;

  constructor({ replay, stored, logKb, repeats }: LogSources) {
    this.lastTurn = replay.turns.length;
    this.stored = groupByTurn(stored ?? []);
    this.lastDropped =
      stored && logKb > 0
        ? Math.max(-1, ...turnsOfFullLogs(stored, logKb).map(([first = 0]) => first))
        : this.lastTurn;
    this.spans = repeats.map(({ fromTurn, replay: { turns }, logs }) => {
      const parting = firstDifference(replay.turns, turns) ?? Infinity;
      const ends = turnsOfFullLogs(logs, REPEAT_LOG_KB).map((own) => own.at(-1) ?? 0);
      return { fromTurn, parting, through: Math.min(parting - 1, ...ends), at: groupByTurn(logs) };
    });
    const parting = Math.min(...this.spans.map((span) => span.parting));
    this.partsAt = parting === Infinity ? undefined : parting;
  }

  readonly at = (turn: number): readonly Entry[] => (this.spanAt(turn)?.at ?? this.stored)(turn);

  /** Whether some of what was logged in this turn may be missing. */
  lacks(turn: number): boolean {
    return turn <= this.lastDropped && !this.spanAt(turn);
  }

  get hasGaps(): boolean {
    return Array.from({ length: this.lastTurn + 1 }).some((_, turn) => this.lacks(turn));
  }

  private spanAt(turn: number) {
    if (turn > this.lastDropped) return undefined;
    return this.spans.find(({ fromTurn, through }) => fromTurn <= turn && turn <= through);
  }
}
