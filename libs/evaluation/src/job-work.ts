import { InputError, type Job } from '@ludus/contracts';
import { aboutBot, makeReplayFile, type Arena } from '@ludus/runners';

async function check(arena: Arena, { bots, conditions }: Job, signal: AbortSignal) {
  try {
    for (const { name, hash } of bots)
      await aboutBot(name, () => arena.check(conditions, hash, signal));
    return { kind: 'checked', problem: null } as const;
  } catch (error) {
    if (error instanceof InputError) return { kind: 'checked', problem: error.message } as const;
    throw error;
  }
}

async function play(
  arena: Arena,
  { bots, conditions, seed, firstSample, samples }: Job & { kind: 'batch' },
  signal: AbortSignal,
) {
  const startedAt = performance.now();
  const hashes = bots.map((bot) => bot.hash);
  const first = firstSample * bots.length;
  const played = await arena.play(
    { conditions, hashes, seed, first, end: first + samples * bots.length },
    signal,
  );
  const playMs = performance.now() - startedAt;
  const replays = await makeReplayFile(played.map((match) => match.replay));
  const results = played.map((match) => match.result);
  return { kind: 'played', results, replays: replays.toString('base64'), playMs } as const;
}

/** Does what a job asks, and returns the body of its report. */
export function carryOut(arena: Arena, job: Job, signal: AbortSignal) {
  return job.kind === 'check' ? check(arena, job, signal) : play(arena, job, signal);
}
