import { MAX_TRANSCRIPT_LENGTH, type Replay, type Seat } from '@ludus/match';
import * as z from 'zod';
import type { Conditions } from './conditions.ts';

export const Transcript = z
  .object({
    turns: z.array(
      z.object({
        asked: z
          .array(z.object({ input: z.string(), limitMs: z.number() }).nullable())
          .describe('By seat; null for one that was not asked'),
        summary: z.string(),
      }),
    ),
    cutAt: z.int().optional().describe('The first turn that was past the size limit'),
    ending: z.string(),
    unanswered: z
      .array(z.string())
      .optional()
      .describe('By seat, under a `command` referee: what it was sent after its last line'),
  })
  .describe("Where the referee is a program. The replay's `turns` are then the bots' answers");

type WithTranscript = Pick<Replay, 'turns' | 'transcript'>;

/** For a reader who may not see the seed. Only `cutAt` stays, as it says which answers are digests. */
export function withheldTranscript(transcript: Replay['transcript']): Replay['transcript'] {
  const cutAt = transcript?.cutAt;
  return cutAt === undefined ? undefined : { turns: [], cutAt, ending: '' };
}

export const isPastCut = ({ transcript }: WithTranscript, turn: number) =>
  turn >= (transcript?.cutAt ?? Infinity);

/** One seat's part in a turn. What is withheld, or was past the size limit, is missing. */
export interface SeatExchange {
  readonly seat: Seat;
  readonly input: string | undefined;
  readonly limitMs: number | undefined;
  /** Missing also where a fault took its place. */
  readonly answer: string | undefined;
  readonly hasAnswered: boolean;
}

/** Of the seats that were asked. Turns count from 1. */
export function exchangesAt(replay: WithTranscript, turn: number): SeatExchange[] {
  const asked = replay.transcript?.turns[turn - 1]?.asked;
  return (replay.turns[turn - 1] ?? []).flatMap((action, seat) => {
    const hasAnswered = typeof action === 'string';
    const { input, limitMs } = asked?.[seat] ?? {};
    if (!hasAnswered && input === undefined) return [];
    const answer = hasAnswered && !isPastCut(replay, turn) ? action : undefined;
    return { seat, input, limitMs, answer, hasAnswered };
  });
}

export const describeCut = (cutAt: number) =>
  `The transcript passes its limit of ${MAX_TRANSCRIPT_LENGTH.toLocaleString('en')} characters in turn ${cutAt.toLocaleString('en')}. From there on, inputs, answers and the referee's summaries are not kept`;

/** Ludus sees no moves there, only a stream, so its limit is on the whole match. */
export const isTimedByMatch = ({ referee }: Pick<Conditions, 'referee'>) =>
  referee?.protocol === 'command';

export const TIMED_BY_MATCH =
  'The referee times the moves itself, so Ludus has only the CPU time of the whole match';

/** Why a match cannot be played again, if its referee is the reason. */
export const whyUnseeded = ({ referee }: Pick<Conditions, 'referee'>) =>
  referee?.seeded === false ? 'its referee takes no seed, so it would be another match' : undefined;

/** A CodinGame referee writes `$0` for the bot in the first seat, and leaves it to the viewer to name it. */
export function withBotNames(
  words: string | undefined,
  { referee }: Pick<Conditions, 'referee'>,
  names: readonly string[],
): string | undefined {
  if (referee?.protocol !== 'codingame') return words;
  return words?.replace(/\$(\d)(?!\d)/g, (token, seat) => names[Number(seat)] ?? token);
}
