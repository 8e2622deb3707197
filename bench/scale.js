// How many slots the services keep busy. The workers are stand-ins, whose matches take 250 ms each.

import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { startService } from './command.js';
import { atLeast, atMost, percent, times, whole } from './report.js';
import { listCosts, startWorkers, withCosts, withServices } from './services.js';
import { bundle } from './source.js';

const MATCH_MS = 250;
const POLL_MS = 200;
const GAME = 'fruitbots';
const TOURNAMENT_BOTS = 10;
/** Slots, the seconds for which the tournament would fill them, and the target. */
const TOURNAMENTS = [
  [20, 18],
  [200, 45, 0.95],
  [2000, 63, 0.8],
];
const LADDER_BOTS = 200;
const WATCHED_SECONDS = 40;
const SMALL = { counts: [100, 1000], matches: 20 };

const busyShare = (matches, seconds, slots) => (matches * MATCH_MS) / (1000 * seconds * slots);

/** A new cluster each time, so that no measurement meets another's rows. */
function withStandIns(slots, work, { coordinators = 1, varyingMs = 0 } = {}) {
  return withServices(async ({ parts, start, env, folder }) => {
    const script = await bundle('stand-in-workers.js', folder);
    for (let number = 2; number <= coordinators; number++)
      await start(`coordinator ${number}`, () => startService(['coordinator'], env));
    await start('stand-ins', () =>
      startWorkers(script, env.LUDUS_REDIS_URL, slots, MATCH_MS, varyingMs),
    );
    const database = new pg.Client(env.LUDUS_DATABASE_URL);
    await database.connect();

    async function call(route, body) {
      const json = { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
      const request = body && { method: 'POST', ...(body instanceof FormData ? { body } : json) };
      const response = await fetch(`${parts.coordinator.url}/api/v1/${route}`, request);
      if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
      return response.json();
    }
    async function addBots(count) {
      const names = Array.from({ length: count }, (_, bot) => `bot-${bot}`);
      for (const name of names) {
        const form = new FormData();
        for (const field of Object.entries({ game: GAME, name })) form.append(...field);
        form.append('file', new Blob([`function make_move() {} // ${name}`]), 'bot.js');
        await call('bots', form);
      }
      return names;
    }
    /** Of all evaluations together. */
    async function progress() {
      const { rows } = await database.query(`select
        count(*) filter (where status = 'running')::int as running,
        count(*) filter (where status not in ('running', 'finished'))::int as broken,
        sum(played)::int as played, sum(planned)::int as planned from evaluations`);
      if (rows[0].broken > 0) throw new Error('an evaluation has failed');
      return rows[0];
    }
    /** Runs `submit`, and returns the time and the matches stored once `isOver` holds. */
    async function time(submit, isOver) {
      const [startedAt, course] = [Date.now(), []];
      await submit();
      do {
        await sleep(POLL_MS);
        course.push({ ...(await progress()), seconds: (Date.now() - startedAt) / 1000 });
      } while (!isOver(course.at(-1)));
      const { rows } = await database.query(
        `select count(*)::int as batches, (max(stored_at) - $1)::float / 1000 as "storedAfter" from batches`,
        [startedAt],
      );
      return { ...course.at(-1), ...rows[0], course };
    }
    return work({ parts, call, addBots, time }).finally(() => database.end());
  });
}

function printRate({ played, batches, seconds, costs }, slots) {
  const ideal = (1000 * slots) / MATCH_MS;
  console.log(
    `  ${whole(played)} matches in ${whole(batches)} batches and ${seconds.toFixed(1)} s: ${whole(played / seconds)} a second, of ${whole(ideal)}`,
  );
  console.log(`  per cent of a core: ${listCosts(costs, 100 / seconds)}`);
}

/** From the request until the last result is stored, so the start and the end count too. */
async function measureTournament(slots, fullSeconds, target) {
  const matches = (fullSeconds * 1000 * slots) / MATCH_MS;
  const measured = await withStandIns(slots, async ({ parts, call, addBots, time }) => {
    const request = { game: GAME, bots: await addBots(TOURNAMENT_BOTS), matches };
    const submit = () => call('evaluations', request);
    return withCosts(parts, () => time(submit, ({ played, planned }) => played === planned));
  });
  const { played, storedAfter: seconds, course } = measured;
  console.log(`\nOne tournament of ${TOURNAMENT_BOTS} bots, ${whole(slots)} slots`);
  printRate({ ...measured, seconds }, slots);
  const [from, to] = [0.2, 0.8].map((part) => course.find((at) => at.played >= part * played));
  const middle = busyShare(to.played - from.played, to.seconds - from.seconds, slots);
  console.log(`  ${percent(middle)} busy between the first fifth and the last`);
  const busy = busyShare(played, seconds, slots);
  if (target) atLeast('busy', busy, target);
  else console.log(`  ${percent(busy)} busy`);
  return played / seconds;
}

async function measureTournaments() {
  const rates = [];
  for (const size of TOURNAMENTS) rates.push(await measureTournament(...size));
  const gain = Math.min(...rates.slice(1).map((rate, before) => rate / rates[before]));
  atLeast('the matches a second of fewer slots, at the least', gain, 1, times);
}

/** From the request on, and while it still has far more to play. */
async function measureOpenEnded(title, slots, bots, submit, conditions) {
  const measured = await withStandIns(
    slots,
    async ({ parts, call, addBots, time }) => {
      const names = await addBots(bots);
      const isOver = ({ seconds, running }) => seconds >= WATCHED_SECONDS || running === 0;
      return withCosts(parts, () => time(() => submit(call, names), isOver));
    },
    conditions,
  );
  if (measured.running === 0) throw new Error(`${title} ended before it was measured`);
  console.log(`\n${title}, ${whole(slots)} slots`);
  printRate(measured, slots);
  atLeast('busy', busyShare(measured.played, measured.seconds, slots), 0.8);
}

const measureComparison = (title = 'A comparison', conditions) =>
  measureOpenEnded(
    title,
    200,
    1,
    (call, [bot]) =>
      call('evaluations/compare', {
        game: GAME,
        candidate: { bot, name: 'candidate' },
        baseline: { bot, name: 'baseline' },
        test: { elo1: 0.5 },
        maxMatches: 1_000_000,
      }),
    conditions,
  );

const measureLadder = () =>
  measureOpenEnded(`A ladder of ${LADDER_BOTS} bots`, 200, LADDER_BOTS, (call, bots) =>
    call('ladders', { game: GAME, name: 'scale', bots }),
  );

/** The CPU time of Redis, PostgreSQL and both services, from the first request to the last summary. */
function costOfSmall(count) {
  return withStandIns(200, async ({ parts, call, addBots, time }) => {
    const bots = await addBots(2);
    let seed = 0;
    const submit = () =>
      call('evaluations', { game: GAME, bots, matches: SMALL.matches, seed: ++seed });
    const play = (many) =>
      time(
        () => Promise.all(Array.from({ length: many }, submit)),
        ({ running }) => running === 0,
      );
    // Or the few would bear more of the time that it takes to compile the hot code.
    for (let round = 0; round < 2; round++) await play(SMALL.counts[0]);
    const services = Object.fromEntries(
      Object.entries(parts).filter(([name]) => name !== 'stand-ins'),
    );
    const { costs, seconds, course } = await withCosts(services, () => play(count));
    const most = Math.max(...course.map(({ running }) => running));
    if (most < count / 2) throw new Error(`only ${most} of ${count} evaluations ran at once`);
    console.log(
      `  ${whole(count)} take ${seconds.toFixed(1)} s, and up to ${whole(most)} run at once`,
    );
    console.log(`    CPU ms for each: ${listCosts(costs, 1000 / count)}`);
    return Object.values(costs).reduce((sum, each) => sum + each) / count;
  });
}

async function measureSmall() {
  console.log(`\nEvaluations of ${SMALL.matches} matches, 200 slots`);
  const [few, many] = [await costOfSmall(SMALL.counts[0]), await costOfSmall(SMALL.counts[1])];
  atMost('the CPU time for each', many / few, 1.3, times);
}

export async function measureScale() {
  await measureTournaments();
  await measureComparison();
  const rougher = { coordinators: 2, varyingMs: MATCH_MS };
  await measureComparison('The same, with two coordinators and matches of 0 to 500 ms', rougher);
  await measureLadder();
  await measureSmall();
}
