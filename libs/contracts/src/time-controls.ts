import type { TimeBank } from '@ludus/match';
import * as z from 'zod';
import { Text } from './paging.ts';

const MAX_SECONDS = 86_400;
export const MAX_CORES = 1024;

/** Blanks belong to it only before an "s". If they could also go with what follows, a long run would take minutes to refuse. */
const SECONDS = String.raw`(\d+(?:[.,]\d*)?|[.,]\d+)(?:\s*s)?`;
const TIME_CONTROL = new RegExp(
  String.raw`^(?:(\d{1,4})\s*/\s*)?(?:(\d+):)?${SECONDS}(?:\s*\+\s*${SECONDS})?$`,
  'i',
);

/** Reads `[MOVES/]BASE[+INC]`, in seconds. The base may be `MINUTES:SECONDS`. */
export function parseTimeControl(text: string): TimeBank | undefined {
  const [, moves, minutes = 0, base, increment = '0'] = TIME_CONTROL.exec(text.trim()) ?? [];
  if (base === undefined || Number(moves) === 0) return undefined;
  const toMs = (seconds: string) => Math.round(1000 * Number(seconds.replace(',', '.')));
  const [baseMs, incrementMs] = [60_000 * Number(minutes) + toMs(base), toMs(increment)];
  const most = Math.max(baseMs, incrementMs);
  if (most === 0 || most > 1000 * MAX_SECONDS) return undefined;
  return { baseMs, incrementMs, ...(moves && { moves: Number(moves) }) };
}

export const makeTimeControl = ({ baseMs, incrementMs, moves }: TimeBank) =>
  `${moves ? `${moves}/` : ''}${baseMs / 1000}${incrementMs > 0 ? `+${incrementMs / 1000}` : ''}`;

export const TIME_CONTROL_FORM = `[MOVES/]BASE[+INC] in seconds, such as 10+0.1 or 40/60, of 1 ms to a day`;

export const PaceRequest = z.strictObject({
  tc: Text.refine(parseTimeControl, `must be ${TIME_CONTROL_FORM}`)
    .optional()
    .describe('A clock in place of `moveMs`: `[MOVES/]BASE[+INC]`, in seconds'),
  nodes: z.int().min(1).optional().describe("For each of an engine's moves"),
  depth: z.int().min(1).max(1000).optional().describe("For each of an engine's moves"),
  cores: z.int().min(1).max(MAX_CORES).optional().describe('On which a bot thinks at once'),
});
export type PaceRequest = z.infer<typeof PaceRequest>;

export const Pace = z.object({
  ...PaceRequest.shape,
  tc: z.object({ baseMs: z.int(), incrementMs: z.int(), moves: z.int().optional() }).optional(),
});
export type Pace = z.infer<typeof Pace>;

/** Nothing if the request says nothing of it. The keys keep their order, since reuse hashes their text. */
export function resolvePace({ tc, nodes, depth, cores }: PaceRequest): Pace | undefined {
  const pace = {
    ...(tc !== undefined && { tc: parseTimeControl(tc) }),
    ...(nodes && { nodes }),
    ...(depth && { depth }),
    ...(cores && { cores }),
  };
  return Object.keys(pace).length > 0 ? pace : undefined;
}
