import type { Abilities, Claim, Job, Report, Signal, Ticket, WorkerInfo } from '@ludus/contracts';
import { hash } from 'node:crypto';
import type { Throughput } from './throughput.ts';

export interface Consumer {
  /** Takes nothing more, and waits for what it has taken. */
  close(): Promise<void>;
}

export interface Depths {
  readonly waitingJobs: number;
  readonly activeJobs: number;
  readonly reports: number;
}

/** Where an attempt is. `reported`: its report has yet to be stored. */
export interface Trace {
  readonly state: 'waiting' | 'active' | 'reported' | 'gone';
  readonly claim: Claim | undefined;
}

/** A worker that has not announced itself for this long is taken to be gone. */
export const PRESENCE_MS = 10_000;

/** The most reports that one consumer has at a time. */
export const REPORTS_AT_ONCE = 500;

/**
 * Transport only: anything here may be lost or delivered twice. What a handler fails on is dropped,
 * and the scheduler issues the lease again once its `trace` is gone.
 */
export interface Queue {
  /** Each goes to its lane. */
  addJobs(jobs: readonly Job[]): Promise<void>;
  /** Jobs that a live worker has taken already stay where they are. */
  removeJobs(lane: string, tickets: readonly Ticket[]): Promise<void>;
  /** In the order of the tickets. It costs about as much for one as for many. */
  trace(lane: string, tickets: readonly Ticket[]): Promise<Trace[]>;
  /** It outlasts the job, until it is replaced or, with none, removed. */
  claim(ticket: Ticket, claim: Claim | undefined): Promise<void>;
  consumeJobs(lane: string, concurrency: number, handle: (job: Job) => Promise<void>): Consumer;

  addReport(report: Report): Promise<void>;
  /** Many are handed out before the first is done with, so that they can be stored together. */
  consumeReports(handle: (report: Report) => Promise<void>): Consumer;

  signal(signal: Signal): Promise<void>;
  /** Returns a function that ends the subscription. */
  onSignal(listener: (signal: Signal) => void): () => void;

  /** A hint to look at SQL now. Unlike a signal it goes only to those that listen, as there are many and workers need none. */
  tellOfChange(): Promise<void>;
  onChange(listener: () => void): () => void;

  announce(worker: WorkerInfo, held?: readonly Ticket[]): Promise<void>;
  withdraw(workerName: string): Promise<void>;
  workers(): Promise<WorkerInfo[]>;
  /** The lasting jobs that workers named when they last announced themselves. */
  heldJobs(): Promise<Ticket[]>;

  readonly throughput: Throughput;

  /** Of all lanes together. */
  depths(): Promise<Depths>;
  close(): Promise<void>;
}

/** With the attempt, since BullMQ ignores a job whose id it still holds. */
export function jobId(ticket: Ticket): string {
  const work = ticket.kind === 'lease' ? `${ticket.evaluation}-${ticket.lease}` : ticket.repeat;
  return `${work}-${ticket.attempt}`;
}

/**
 * The one queue that all workers with exactly these abilities share, so that none is handed a job that it must
 * refuse. A digest, since the list would be long, and BullMQ refuses a name with a colon.
 */
export function laneOf({ runners, games, jobFormat }: Abilities): string {
  const abilities = [...new Set([...runners, ...games])].sort();
  return hash('sha256', [jobFormat, ...abilities].join()).slice(0, 12);
}
