import type { Trace } from '@ludus/queue';
import type { Lease } from '@ludus/store';

/** What has befallen a lease. Resuming its evaluation clears it. */
export interface History {
  /** What the last look at its job saw, and for how long looks have seen the same. */
  seen: string;
  quietMs: number;
  /** Where that look found it. `held`: its worker lets it wait until there is room. */
  place: 'unseen' | 'queued' | 'held' | 'playing' | 'reported';
  worker: string | undefined;
  /** When a look last found that it had not begun. */
  waitedAt: number;
  takeovers: number;
  /** Attempts that died with their worker, got stuck or failed, for whatever cause. */
  losses: number;
  /** The evidence that its one sample is the cause. */
  strikes: number;
  failedOn: string[];
  /** One for each attempt that left its slot to a rival, which is no loss. */
  gaveWayTo: string[];
  /** A long job of its own evaluation gives way to it. */
  urgent: boolean;
  /** The pace of its pairing, which is noted if it is slow. */
  sampleMs: number;
  /** By how much this attempt is meant to outlast an ordinary batch, as it does in a large cluster. */
  extraMs: number;
}

/** A lease, or a match that is played again. */
export type Attempted = Pick<
  Lease,
  'attempt' | 'issued' | 'issuedAt' | 'deadline' | 'lane' | 'history'
>;

/** One loss is everyday. After two, the batch is split and its parts are played alone. */
const SUSPECT_LOSSES = 2;

const UNSEEN = {
  seen: '',
  quietMs: 0,
  place: 'unseen',
  worker: undefined,
  urgent: false,
  extraMs: 0,
} as const;
const BLANK: History = {
  ...UNSEEN,
  waitedAt: 0,
  sampleMs: 0,
  takeovers: 0,
  losses: 0,
  strikes: 0,
  failedOn: [],
  gaveWayTo: [],
};

/** A row is never changed in place, and each of thousands is asked several times at every tick. */
const parsed = new WeakMap<Attempted, History>();

const notesOf = ({ history }: Attempted) => JSON.parse(history ?? '{}') as Partial<History>;

export function historyOf(row: Attempted): Readonly<History> {
  if (row.history === null) return BLANK;
  const known = parsed.get(row);
  if (known) return known;
  const history = { ...BLANK, ...notesOf(row) };
  parsed.set(row, history);
  return history;
}

export function withHistory<Row extends Attempted>(row: Row, changes: Partial<History>): Row {
  return { ...row, history: JSON.stringify({ ...notesOf(row), ...changes }) };
}

export const isSuspect = (row: Attempted) => historyOf(row).losses >= SUSPECT_LOSSES;

/** To be issued again, no sooner than `deadline`. */
export function recalled<Row extends Attempted>(row: Row, deadline = 0): Row {
  return withHistory({ ...row, issued: 0, deadline }, UNSEEN);
}

/** With a note of where its job is. */
export function lookedAt<Row extends Attempted>(row: Row, { state, claim }: Trace): Row {
  const worker = claim?.worker;
  if (state === 'reported') return withHistory(row, { place: 'reported', worker });
  if (state !== 'waiting' && claim?.stage !== 'waiting')
    return withHistory(row, { place: 'playing', worker });
  const place = state === 'waiting' ? 'queued' : 'held';
  return withHistory(row, { place, worker, waitedAt: Date.now() });
}
