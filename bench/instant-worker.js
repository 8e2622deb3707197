// Answers every job at once, with results like those of three rounds of rock-paper-scissors.
// Usage: REDIS_URL MS_THAT_A_MATCH_IS_SAID_TO_TAKE

import { JOB_FORMAT, OWN_GAMES } from '@ludus/contracts';
import { sampleSeed } from '@ludus/match';
import { laneOf, openQueue } from '@ludus/queue';
import { randomBytes } from 'node:crypto';

/** What a real replay of this game takes up in its batch's file. */
const REPLAY_BYTES = 30;
const CHANCE_HASH = randomBytes(16).toString('hex');
const [redisUrl, matchMs] = process.argv.slice(2);
const info = {
  name: 'stand-in',
  slots: 4,
  runners: ['isolate'],
  games: [OWN_GAMES],
  jobFormat: JOB_FORMAT,
};

function resultOf(seed) {
  const scores = [0, 1].map(() => Math.floor(Math.random() * 3));
  const seats = scores.map((score, seat) => {
    return { rank: score < scores[1 - seat] ? 2 : 1, score, fault: null, substitutions: 0 };
  });
  const actionHash = randomBytes(16).toString('hex');
  return { seed, turns: 3, actionHash, chanceHash: CHANCE_HASH, seats };
}

function bodyOf({ kind, seed, firstSample, samples }) {
  if (kind === 'check') return { kind: 'checked', problem: null, checks: [] };
  const results = Array.from({ length: 2 * samples }, (_, index) =>
    resultOf(sampleSeed(seed, firstSample + (index >> 1))),
  );
  const replays = randomBytes(REPLAY_BYTES * results.length).toString('base64');
  return { kind: 'played', results, replays, playMs: matchMs * results.length };
}

void openQueue(redisUrl, console).then(async (queue) => {
  queue.consumeJobs(laneOf(info), info.slots, (job) =>
    queue.addReport({ ticket: job.ticket, worker: info.name, ...bodyOf(job) }),
  );
  await queue.announce(info);
  setInterval(() => queue.announce(info), 2000);
  console.log('ready');
});
