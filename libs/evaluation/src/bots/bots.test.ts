// The store, the queue, the scheduler and the result keeper are real. The workers are stand-ins: a bot's
// name says what it does, and all that it logs or is blamed for holds that name.

import { readRows } from '#test/backends.ts';
import { botFiles } from '#test/files.ts';
import { SIZES, openCluster } from '#test/stand-ins.ts';
import { BotRecord, CompareRequest, LadderRequest, TuneRequest } from '@ludus/contracts';
import { createRandom, memberInSeat, sampleSeed } from '@ludus/match';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, it } from 'vitest';
import { refreshSummary } from '../summary.ts';

const DOOMED = 'doomed';
const PAGE = { limit: 100 };

/** It depends on the seed and on the bots' code alone. */
function matchOf(bots, seed, rotation) {
  const seated = bots.map((_, seat) => bots[memberInSeat(seat, rotation, bots.length)]);
  const shown = seated.map(({ hash }) => createRandom(seed, parseInt(hash.slice(0, 6), 16))());
  const seats = seated.map(({ name }, seat) => {
    const kind = ['crash', 'timeout', 'crash'][Math.floor(shown[seat] * 8)];
    const faults = kind && /doomed|shaky/.test(name);
    const fault = faults ? { kind, message: `${kind} of ${name}`, turn: 1 } : null;
    const rank = 1 + shown.filter((other) => other > shown[seat]).length;
    return { rank, score: 0, fault, substitutions: 0 };
  });
  const logs = seated.map(({ name }, seat) => ({ seat, turn: 1, text: `log of ${name}` }));
  const result = { seed, turns: 1, actionHash: seed.toString(16), chanceHash: '0', seats };
  return { result, replay: JSON.stringify({ format: 1, logs }) };
}

function checkOf({ bots, separately }) {
  const checks = bots.map(({ name }) =>
    name.includes('broken')
      ? { problem: `error in ${name}`, buildOutput: '' }
      : { problem: null, buildOutput: `warning in ${name}` },
  );
  if (separately) return { problem: null, checks };
  const at = checks.findIndex(({ problem }) => problem);
  const problem = at < 0 ? null : `bot "${bots[at].name}": ${checks[at].problem}`;
  return { problem, builds: at < 0 ? checks : checks.slice(0, at + 1) };
}

function play(job) {
  const { kind, ticket, bots, firstSample, samples, pairingMatches = Infinity } = job;
  const base = { ticket, worker: 'stand-in' };
  if (kind === 'check') return [{ ...base, kind: 'checked', ...checkOf(job) }];
  const matches =
    kind === 'listed'
      ? job.runs.flatMap(({ seeds }) => seeds.map((seed) => matchOf(bots, seed, 0)))
      : Array.from({ length: samples }, (_, offset) => sampleSeed(job.seed, firstSample + offset))
          .flatMap((seed) => bots.map((_, rotation) => matchOf(bots, seed, rotation)))
          .slice(0, pairingMatches - firstSample * bots.length);
  const replays = gzipSync(matches.map(({ replay }) => replay).join('\n')).toString('base64');
  const results = matches.map(({ result }) => result);
  return [{ ...base, kind: 'played', results, replays, playMs: 1 }];
}

/** The tables that hold this text anywhere, even in a gzipped file. */
async function tablesWith(location, text) {
  const textOf = (cell) => {
    if (typeof cell !== 'object' || cell === null) return String(cell);
    const bytes = Buffer.from(cell);
    return (bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).toString();
  };
  const tables = await readRows(
    location,
    location.databaseUrl
      ? "select tablename as name from pg_tables where schemaname = 'public'"
      : "select name from sqlite_master where type = 'table'",
  );
  const found = [];
  for (const { name } of tables) {
    const rows = await readRows(location, `select * from ${name}`);
    if (rows.flatMap(Object.values).some((cell) => textOf(cell).includes(text))) found.push(name);
  }
  return found.sort();
}

async function open(context, size, bots, game = 'fruitbots') {
  const place = await size.locate();
  const cluster = await openCluster(context, place);
  const { api, until } = cluster;
  function upload(name, source = name) {
    const files = botFiles({ 'bot.js': `export function act() {} // source of ${source}` });
    const parameters = 'greed: { value: 1, min: 0, max: 2 }';
    return api.uploadBot({ game, files, settings: { name, protocol: 'json', parameters } });
  }
  for (const bot of bots) await upload(bot);
  const finished = async (starting) => until((await starting).id, 'finished');
  const start = (names, matches, more) =>
    api.submit({ game, bots: names, seed: 1, matches, ...more });
  async function* lines(matches) {
    yield Buffer.from(matches.map((match) => JSON.stringify(match)).join('\n'));
  }
  return {
    ...cluster,
    game,
    upload,
    start,
    finished,
    run: (...args) => finished(start(...args)),
    list: (matches) => finished(api.submitList({ game }, lines(matches))),
    record: async (name, query = {}) => BotRecord.parse(await api.bots.record(game, name, query)),
    matches: async (id, query) => (await api.listMatches(id, { limit: 1000, ...query })).items,
    holding: (text) => tablesWith(place.location, text),
  };
}

const isWithout = (name) => (match) => !match.seats.some(({ bot }) => bot.includes(name));
const figuresOf = ({ standings }) => standings.map((each) => ({ ...each, firstFault: null }));

describe.each(SIZES)('on $name', (size) => {
  const test = it.runIf(size.available);

  test('counts a reused match once, whichever evaluation is deleted', async (context) => {
    const { expect } = context;
    const c = await open(context, size, ['shaky', 'b', 'c']);
    await c.addWorker({ work: play });
    const short = await c.run(['shaky', 'b'], 20);
    const long = await c.run(['b', 'shaky', 'c'], 120);
    expect(long.reused).toBe(20);

    const record = await c.record('shaky');
    const { wins, losses, faults } = long.summary.standings.find(({ bot }) => bot === 'shaky');
    const total = (field) => record.opponents.reduce((sum, each) => sum + each[field], 0);
    expect([record.matches, total('wins'), total('losses')]).toEqual([80, wins, losses]);
    for (const part of record.opponents.flatMap(({ parts }) => parts)) {
      const { evaluation, bot, opponent } = part;
      expect(await c.matches(evaluation, { bot, opponent, result: 'loss' })).toHaveLength(
        part.losses,
      );
    }
    expect(record.faults.map(({ kind }) => kind).sort()).toEqual(['crash', 'timeout']);
    for (const { kind, count, first } of record.faults) {
      const [earliest] = await c.matches(long.id, { bot: 'shaky', fault: kind });
      expect([count, first.match, first.kind]).toEqual([faults[kind], earliest.id, kind]);
    }

    await c.upload('shaky', 'another');
    const versions = await c.run(['shaky@1', 'shaky@2'], 4);
    expect((await c.record('shaky')).opponents).toEqual(record.opponents);
    expect((await c.record('shaky', { version: 2 })).opponents).toMatchObject([
      { name: 'shaky', parts: [{ evaluation: versions.id, opponentVersion: 1 }] },
    ]);
    const page = await c.api.bots.playedIn(c.game, 'shaky', { limit: 2 });
    expect(page.items.map(({ id }) => id)).toEqual([versions.id, long.id]);
    expect(page.items[1].entries).toEqual([{ bot: 'shaky', version: 1, wins, draws: 0, losses }]);
    const rest = await c.api.bots.playedIn(c.game, 'shaky', { limit: 2, cursor: page.next });
    expect([rest.items.map(({ id }) => id), rest.next]).toEqual([[short.id], null]);

    const request = LadderRequest.parse({
      name: 'club',
      game: c.game,
      bots: ['b', 'c'],
      budget: 8,
    });
    await c.until((await c.api.ladders.create(request)).evaluation, 'finished');
    const ladder = await c.api.ladders.get('club');
    const again = await c.run(['shaky@1', 'b'], 10);
    for (const { id } of [long, short]) await c.api.deleteEvaluation(id);
    expect(await c.api.ladders.get('club')).toEqual(ladder);
    expect([again.reused, (await c.record('b')).matches]).toEqual([10, 10 + ladder.matches]);
    await c.api.ladders.delete('club');
    expect((await c.record('b')).matches).toBe(10);

    const line = (seed) => ({ bots: ['c', 'b'], seed });
    for (const seeds of [[1, 2], [3], [1, 2]]) await c.list(seeds.map(line));
    expect((await c.record('c')).matches).toBe(3);
  });

  test('keeps what builds said, and builds a bot on request', async (context) => {
    const { expect } = context;
    const c = await open(context, size, ['Fine_1', 'Fine%', 'broken']);
    const { bots } = c.api;
    const states = async (search) =>
      (await bots.latest({ ...PAGE, search })).items.map(({ name, build }) => `${name} ${build}`);
    await bots.check(c.game, 'broken');
    await bots.check(c.game, 'broken');
    expect(await states()).toEqual(['Fine% unchecked', 'Fine_1 unchecked', 'broken waiting']);
    expect((await c.api.listEvaluations(PAGE)).items).toEqual([]);

    const { jobs } = await c.addWorker({ work: play });
    await expect
      .poll(() => bots.build(c.game, 'broken'))
      .toMatchObject({ state: 'broken', output: 'error in broken' });
    expect([jobs.length, await c.store.evaluations.running()]).toEqual([1, []]);
    await c.run(['Fine_1', 'builtin:random'], 2);
    expect((await bots.build(c.game, 'Fine_1@1')).output).toBe('warning in Fine_1');
    await c.upload('Fine_1', 'changed');
    expect((await bots.versions(c.game, 'Fine_1', PAGE)).items.map(({ build }) => build)).toEqual([
      'unchecked',
      'built',
    ]);
    expect(await states('fINE_')).toEqual(['Fine_1 unchecked']);
  });

  test('deletes a bot from every kind of evaluation, and leaves no trace', async (context) => {
    const { expect } = context;
    const c = await open(context, size, ['a', DOOMED, 'b', 'c', 'broken']);
    const { api, game, finished } = c;
    await c.upload(DOOMED, `${DOOMED} again`);
    const twin = await c.upload('twin', `${DOOMED} again`);
    await c.addWorker({ work: play, slots: 4 });
    const compare = (request) =>
      finished(api.compare(CompareRequest.parse({ game, maxMatches: 16, ...request })));
    const tune = (bot, against) =>
      finished(api.tune(TuneRequest.parse({ game, bot, against, matches: 8, maxMatches: 8 })));
    const judge = (bots, against) =>
      finished(api.judge({ game, bots, against, seed: 1, need: { wins: 1, games: 3 } }));
    const club = { name: 'club', game, bots: ['a', DOOMED, 'b', 'broken'], budget: 12 };
    const seatings = [
      ['a', DOOMED],
      ['b', 'a'],
      [DOOMED, 'b'],
      ['a', 'b'],
    ];
    const [tournament, pool, tuning, judging, list, ladder, ...own] = await Promise.all([
      c.run([`${DOOMED}@1`, 'a', { bot: DOOMED, name: `${DOOMED} alias` }, 'b', 'c'], 40),
      compare({ candidate: 'a', baseline: 'b', against: [DOOMED, 'c'] }),
      tune('a', [DOOMED, 'b']),
      judge(['a', `${DOOMED}@1`, 'broken', 'b'], [DOOMED, 'c']),
      c.list(seatings.map((bots) => ({ bots }))),
      api.ladders.create(LadderRequest.parse(club)).then(({ evaluation: id }) => finished({ id })),
      compare({ candidate: DOOMED }),
      judge(['a'], [DOOMED]),
      c.run([DOOMED, 'a'], 2),
    ]);
    const closing = await finished({ id: tuning.summary.tuning.comparison });
    await api.ladders.pause('club');
    const kept = [tournament, pool, tuning, judging, list, ladder, closing].map(({ id }) => id);
    const before = await Promise.all(kept.map((id) => c.matches(id)));
    const verdicts = (await api.listVerdicts(judging.id, PAGE)).items;
    expect(await c.holding(`log of ${DOOMED}`)).toEqual(['replays']);
    expect(await c.holding(`warning in ${DOOMED}`)).toEqual(['bot_builds', 'replays']);

    await expect(api.bots.delete(game, `${DOOMED}@1`)).rejects.toThrow('without a version');
    const stale = await c.store.evaluations.find('id', ladder.id);
    const deletion = await api.bots.delete(game, DOOMED);
    await refreshSummary(c.store, stale);
    expect(deletion.changedEvaluations.toSorted()).toEqual(kept.toSorted());
    expect(deletion.deletedEvaluations.toSorted()).toEqual(own.map(({ id }) => id).sort());
    expect(await c.holding(DOOMED)).toEqual(['packages']);
    expect(await api.readPackage(twin.hash)).toBeDefined();

    for (const [index, id] of kept.entries()) {
      const left = before[index].filter(isWithout(DOOMED));
      expect(await c.matches(id)).toEqual(left);
      const { played, planned, summary } = await api.getEvaluation(id);
      expect([played, planned, summary.matches]).toEqual([left.length, left.length, left.length]);
      const { id: match, seats } = left.at(-1);
      expect((await api.getLogs(match)).map(({ text }) => text.slice(0, 8))).toEqual(
        seats.map(({ bot }) => `log of ${bot[0]}`),
      );
    }
    const now = await api.getEvaluation(tournament.id);
    const clean = await c.run(['a', 'b', 'c'], 12, { fresh: true });
    expect(figuresOf(now.summary)).toEqual(figuresOf(clean.summary));
    const lost = { bot: 'b', opponent: 'c', result: 'loss' };
    expect((await c.matches(now.id, lost)).map(({ seats }) => seats)).toEqual(
      (await c.matches(clean.id, lost)).map(({ seats }) => seats),
    );
    expect((await api.getEvaluation(pool.id)).spec.kind).toBe('tournament');
    expect((await api.getEvaluation(tuning.id)).summary.tuning).toEqual({
      ...tuning.summary.tuning,
      comparison: null,
    });
    expect((await api.listVerdicts(judging.id, PAGE)).items).toMatchObject(
      verdicts
        .filter(({ bot }) => !bot.includes(DOOMED))
        .map(({ bot, problem, buildOutput, series }) => ({
          ...{ bot, problem, buildOutput },
          series: series.filter(({ opponent }) => opponent === 'c'),
        })),
    );
    expect(await api.ladders.rebuild('club')).toMatchObject({ agrees: true });
    const { matches, bots } = await api.ladders.get('club');
    expect(bots.toSorted((one, other) => one.name.localeCompare(other.name))).toMatchObject([
      { name: 'a', matches },
      { name: 'b', matches },
      { name: 'broken', problem: 'error in broken@1' },
    ]);
    expect((await api.ladders.history('club', {})).points.at(-1).matches).toBe(matches);
    await api.ladders.resume('club', {});
    expect((await c.until(ladder.id, 'finished')).played).toBeGreaterThanOrEqual(12);

    await api.bots.delete(game, 'twin');
    expect(await c.holding(DOOMED)).toEqual([]);
    expect((await c.upload(DOOMED)).version).toBe(1);
    expect(await c.record(DOOMED)).toEqual({ matches: 0, opponents: [], faults: [] });
  });

  test('plays on without a deleted bot, and ignores late reports on it', async (context) => {
    const { expect } = context;
    const doomed = [DOOMED, `${DOOMED}-broken`];
    const c = await open(context, size, [...doomed, 'a', 'b', 'c', 'd'], 'poker-table');
    const late = [];
    let holds = true;
    const work = (job) => {
      const isHeld = job.kind === 'check' ? job.bots.length === 4 : job.firstSample > 0;
      if (!holds || !isHeld) return play(job);
      late.push(...play(job));
      return [];
    };
    await c.addWorker({ work, slots: 4 });
    const running = await c.start(['a', DOOMED, 'b', 'c', 'd'], 180, { seats: 3 });
    const checking = await c.start(['a', doomed[1], 'b', 'c'], 4, { seats: 2 });
    const rejected = await c.start([doomed[1], 'a', 'b'], 6, { seats: 2 });
    await c.until(rejected.id, 'rejected');
    await expect.poll(() => new Set(late.map(({ kind }) => kind)).size).toBe(2);
    const { spec } = await c.api.getEvaluation(running.id);

    for (const name of doomed) await c.api.bots.delete(c.game, name);
    holds = false;
    for (const report of late) await c.queue.addReport(report);
    await c.api.resume(rejected.id, {});
    for (const { id } of [running, checking, rejected]) {
      const { played, summary } = await c.until(id, 'finished');
      expect([summary.matches, (await c.matches(id)).length]).toEqual([played, played]);
      expect(played).toBeGreaterThan(0);
    }
    expect(await c.holding(DOOMED)).toEqual([]);
    await expect(c.store.bots.hold(c.game, spec.entrants)).rejects.toThrow('has just been deleted');
  });
});
