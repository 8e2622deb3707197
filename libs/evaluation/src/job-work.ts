import { InputError, ServiceError, messageOf, type BotCheck, type Job } from '@ludus/contracts';
import { excerpt, sampleSeed } from '@ludus/match';
import { GameError, makeReplayFile, membersOf, type Arena } from '@ludus/runners';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { playListed } from './lists/batches.ts';

const MAX_BUILD_OUTPUT = 64 * 1024;
const MAX_OUTPUT_OF_ALL = 64 * MAX_BUILD_OUTPUT;

type OnMove = (() => void) | undefined;

async function check(arena: Arena, { bots, conditions }: Job, signal: AbortSignal, onMove: OnMove) {
  const builds: BotCheck[] = [];
  const room = Math.min(MAX_BUILD_OUTPUT, Math.floor(MAX_OUTPUT_OF_ALL / bots.length));
  for (const { name, hash } of bots) {
    try {
      const output = await arena.check(conditions, hash, signal).finally(onMove);
      builds.push({ problem: null, buildOutput: excerpt(output, room) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!(error instanceof GameError))
        builds.push({ problem: excerpt(error.message, MAX_BUILD_OUTPUT), buildOutput: '' });
      return { kind: 'checked', problem: `bot "${name}": ${error.message}`, builds } as const;
    }
  }
  return { kind: 'checked', problem: null, builds } as const;
}

async function checkSeparately(
  arena: Arena,
  { bots, conditions }: Job,
  signal: AbortSignal,
  atOnce: number,
  onMove: OnMove,
) {
  const checkOne = async ({ name, hash }: Job['bots'][number]): Promise<BotCheck> => {
    signal.throwIfAborted();
    try {
      const output = await arena.check(conditions, hash, signal).finally(onMove);
      return { problem: null, buildOutput: excerpt(output, MAX_BUILD_OUTPUT) };
    } catch (error) {
      if (!(error instanceof InputError))
        throw new ServiceError(`cannot build "${name}": ${messageOf(error)}`, { cause: error });
      return { problem: excerpt(error.message, MAX_BUILD_OUTPUT), buildOutput: '' };
    }
  };
  const checks = await pLimit(atOnce).map(bots, checkOne);
  return { kind: 'checked', problem: null, checks } as const;
}

function rangeOf(job: Job & { kind: 'batch' }) {
  const { bots, seed, firstSample, samples, rotation, pairingMatches } = job;
  if (rotation === undefined) {
    const first = firstSample * bots.length;
    const end = Math.min(first + samples * bots.length, pairingMatches ?? Infinity);
    return { ...membersOf(bots), seed, first, end };
  }
  // With a seed for each match, the arena leaves the bots in the seats that it is given.
  return {
    ...membersOf([...bots.slice(rotation), ...bots.slice(0, rotation)]),
    seed: Array.from({ length: samples }, (_, offset) => sampleSeed(seed, firstSample + offset)),
    first: 0,
    end: samples,
  };
}

async function play(
  arena: Arena,
  job: Exclude<Job, { kind: 'check' }>,
  signal: AbortSignal,
  onMove: OnMove,
) {
  const startedAt = performance.now();
  const played = await (job.kind === 'listed'
    ? playListed(arena, job, signal, onMove)
    : arena.play({ conditions: job.conditions, ...rangeOf(job) }, signal, onMove));
  const playMs = performance.now() - startedAt;
  const replays = await makeReplayFile(played.map((match) => match.replay));
  const results = played.map((match) => match.result);
  const timing = { playMs, endedAt: Date.now() };
  return { kind: 'played', results, replays: replays.toString('base64'), ...timing } as const;
}

/** Reported as a failed check is, since that ends the evaluation with no retry. */
function rejectBrokenGame(error: unknown) {
  if (error instanceof GameError) return { kind: 'checked', problem: error.message } as const;
  throw error;
}

/** Does what a job asks, and returns the body of its report. */
export function carryOut(
  arena: Arena,
  job: Job,
  signal: AbortSignal,
  buildsAtOnce = availableParallelism(),
  onMove?: () => void,
) {
  if (job.kind !== 'check') return play(arena, job, signal, onMove).catch(rejectBrokenGame);
  return job.separately
    ? checkSeparately(arena, job, signal, buildsAtOnce, onMove)
    : check(arena, job, signal, onMove);
}
