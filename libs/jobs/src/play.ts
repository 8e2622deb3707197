import type { BotCheck, CheckJob, Job } from '@ludus/contracts';
import { makeReplayFile, seedOfMatch } from '@ludus/match/node';
import { GameError } from '@ludus/programs';
import { Batch, lineupOf, type Arena, type TakeCores } from '@ludus/runners';
import { availableParallelism } from 'node:os';
import { checkSeparately, checkTogether } from './check.ts';
import { tryOpponents } from './opponent-trial.ts';

type OnMove = (() => void) | undefined;
type PlayRange = (range: Parameters<Arena['play']>[0]) => ReturnType<Arena['play']>;

function rangeOf(job: Job & { kind: 'batch' }) {
  const { bots, conditions, seed, firstSample, samples, pairingMatches, rotation } = job;
  if (rotation === undefined) {
    const first = firstSample * bots.length;
    const end = Math.min(first + samples * bots.length, pairingMatches ?? Infinity);
    return { ...lineupOf(bots), seed, first, end };
  }
  // With a seed for each match, the arena leaves the bots in the seats that it is given.
  return {
    ...lineupOf([...bots.slice(rotation), ...bots.slice(0, rotation)]),
    seed: Array.from({ length: samples }, (_, offset) =>
      seedOfMatch(conditions, seed, firstSample + offset),
    ),
    first: 0,
    end: samples,
  };
}

async function play(
  arena: Arena,
  job: Exclude<Job, { kind: 'check' }>,
  signal: AbortSignal,
  onMove: OnMove,
  takeCores: TakeCores | undefined,
) {
  // A match that is played again for its logs counts for nothing, so a busy machine need not hold it up.
  const counts = job.ticket.kind === 'lease';
  const playRange: PlayRange = (range) =>
    arena.play(range, signal, onMove, counts ? takeCores : undefined);
  const startedAt = performance.now();
  const played = await (job.kind === 'listed'
    ? playListed(job, playRange)
    : playRange({ conditions: job.conditions, limitMs: job.limitMs, ...rangeOf(job) }));
  const playMs = performance.now() - startedAt;
  const replays = await makeReplayFile(played.map((match) => match.replay));
  const results = played.map((match) => match.result);
  const timing = { playMs, endedAt: Date.now() };
  const body = { results, replays: replays.toString('base64'), ...timing };
  const unconfined = played.some((match) => match.unconfined);
  return { kind: 'played', ...body, ...(unconfined && { unconfined }) } as const;
}

/** Reported as a failed check is, since that ends the evaluation with no retry. */
function rejectBrokenGame(error: unknown) {
  if (error instanceof GameError)
    return {
      kind: 'checked',
      problem: error.message,
      gameFailed: true,
      checks: [] as BotCheck[],
    } as const;
  throw error;
}

/** Does what a job asks, and returns the body of its report. */
export function carryOut(
  arena: Arena,
  job: Job,
  signal: AbortSignal,
  buildsAtOnce = availableParallelism(),
  onMove?: () => void,
  takeCores?: TakeCores,
) {
  if (job.kind !== 'check')
    return play(arena, job, signal, onMove, takeCores).catch(rejectBrokenGame);
  return check(arena, job, signal, buildsAtOnce, onMove).catch(rejectBrokenGame);
}

async function check(
  arena: Arena,
  job: CheckJob,
  signal: AbortSignal,
  buildsAtOnce: number,
  onMove: OnMove,
) {
  if (job.conditions.referee ?? job.conditions.refereeBot)
    await arena.checkReferee(job.conditions, signal);
  const build = (hash: string) => arena.check(job.conditions, hash, signal).finally(onMove);
  if (job.separately) return checkSeparately(job, build, signal, buildsAtOnce);
  const report = await checkTogether(job, build);
  if (report.problem !== null || !job.trial) return report;
  return { ...report, ...(await tryOpponents(arena, job, job.trial, signal, onMove)) };
}

/** A run's matches share their options, so the arena is given the rest of one run at a time. */
function playListed(
  { bots, conditions, runs, limitMs }: Job & { kind: 'listed' },
  playRange: PlayRange,
) {
  const ranges = runs.flatMap(({ options, seeds }) => {
    const run = { conditions: { ...conditions, options }, ...lineupOf(bots), seed: seeds, limitMs };
    return seeds.map((_, first) => ({ ...run, first, end: seeds.length }));
  });
  const seed = runs.flatMap(({ seeds }) => seeds);
  const batch = new Batch({ seed, first: 0, end: seed.length, limitMs }, bots.length);
  return batch.play(async () => {
    const range = ranges[batch.next];
    if (!range) throw new Error(`the job has no match ${batch.next}`);
    for (const match of await playRange(range)) batch.add(match);
  });
}
