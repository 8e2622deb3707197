import { recordingLogger, runSql } from '#test/backends.ts';
import { botFiles } from '#test/files.ts';
import { openWithBots as open, play } from '#test/named-bots.ts';
import { SIZES, openCluster } from '#test/stand-ins.ts';
import {
  CompareRequest,
  ERASED,
  Evaluation,
  JudgeRequest,
  LadderRequest,
  TuneRequest,
  readQuotas,
} from '@ludus/contracts';
import { createStoredApi } from '@ludus/ludus';
import { openQueue } from '@ludus/queue';
import { Store } from '@ludus/store';
import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { describe, it } from 'vitest';
import { createContext } from '../context.ts';
import { Kinds } from '../kinds/index.ts';
import { Repeats } from '../repeats.ts';
import { refreshSummary } from '../summary.ts';
import { finishDeletions } from './deletion.ts';

const DOOMED = 'doomed';
const PAGE = { limit: 100 };
const NEED = { wins: 2, games: 3 };

/** Without all that a deletion may change: what the bot is called, is made of and has said. */
function figuresOf(value) {
  const isIts = (text) => /doomed|deleted:|erased with/.test(text);
  const text = JSON.stringify(value, (key, inner) => {
    if (['buildOutput', 'parameters', 'values', 'history'].includes(key)) return undefined;
    if (typeof inner === 'string') return isIts(inner) ? 'its' : inner;
    if (key === 'source' && inner && isIts(inner.text)) return undefined;
    if (key === 'logs') return inner.filter((entry) => !isIts(entry.text));
    return inner;
  });
  return JSON.parse(text);
}

/** A ladder's order is among the bots in play, and so moves up when one leaves. */
const unranked = (standing) => standing && { ...standing, aheadOf: null };

/** All that can be read of an evaluation, but for its spec. */
async function readAll({ api, matches: list }, id) {
  const { spec, ...evaluation } = Evaluation.parse(await api.getEvaluation(id));
  if (spec.kind === 'ladder')
    evaluation.summary.standings = evaluation.summary.standings.map(unranked);
  const matches = await list(id);
  const replays = [];
  for (const match of matches)
    replays.push({ ...(await api.getReplay(match.id)), logs: await api.getLogs(match.id) });
  const verdicts = (await api.listVerdicts(id, PAGE)).items;
  return {
    ...evaluation,
    names: spec.entrants.map(({ name }) => name),
    matches,
    replays,
    verdicts,
  };
}

/** A worker that keeps back its reports on the jobs that `holds` picks, until it is released. */
async function addSlowWorker(c, holds) {
  const late = [];
  let isHolding = true;
  const work = (job) => {
    if (!isHolding || !holds(job)) return play(job);
    late.push(...play(job));
    return [];
  };
  await c.addWorker({ work, slots: 4 });
  async function release() {
    isHolding = false;
    for (const report of late) await c.queue.addReport(report);
  }
  return { late, release };
}

const isLaterBatch = (job) => job.kind === 'listed' || job.firstSample > 0;

describe.concurrent.each(SIZES)('on $name', (size) => {
  const test = it.runIf(size.available);

  test('erases a bot from every kind of evaluation, and changes no figure', async (context) => {
    const { expect } = context;
    const c = await open(context, size, ['a', 'shaky', 'c', 'broken']);
    const { api, game, finished } = c;
    const ada = await c.member('Ada');
    await c.upload(DOOMED, DOOMED, ada);
    await c.upload(DOOMED, `${DOOMED} again`, ada);
    const twin = await c.upload('twin', `${DOOMED} again`);
    await c.addWorker({ work: play, slots: 4 });
    const compare = (request) =>
      finished(api.compare(CompareRequest.parse({ game, maxMatches: 8, ...request })));
    const tune = (bot, against) =>
      finished(api.tune(TuneRequest.parse({ game, bot, against, matches: 8, maxMatches: 8 })));
    const judge = (bots, against) =>
      finished(api.judge({ game, bots, against, seed: 1, need: NEED }));
    const club = { name: 'club', game, seed: 1, bots: ['a', `${DOOMED}@1`, 'broken'], budget: 8 };
    const seatings = [
      ['a', DOOMED],
      ['shaky', 'a'],
      [DOOMED, 'shaky'],
    ];
    const alias = { bot: DOOMED, name: `${DOOMED} alias`, parameters: { greed_doomed_again: 2 } };
    const evaluations = await Promise.all([
      c.run([`${DOOMED}@1`, 'a', alias, 'shaky'], 24),
      judge(['a', `${DOOMED}@1`, 'broken', 'shaky'], [DOOMED, 'c']),
      compare({ candidate: 'a', baseline: 'shaky', against: [DOOMED, 'c'] }),
      compare({ candidate: DOOMED }),
      tune('a', [DOOMED, 'shaky']),
      tune(DOOMED, []),
      c.list(seatings.map((bots) => ({ bots }))),
      api.ladders.create(LadderRequest.parse(club)).then(({ evaluation: id }) => finished({ id })),
    ]);
    const [tournament, judging] = evaluations;
    const ladder = evaluations.at(-1);
    for (const { tuning } of evaluations.map(({ summary }) => summary))
      if (tuning) evaluations.push(await finished({ id: tuning.comparison }));
    // In the other order, so that the copies have their seats turned.
    const copy = await c.run(['shaky', `${DOOMED}@1`], 4);
    expect(copy.reused).toBe(4);
    await api.ladders.join('club', { bots: [DOOMED, 'shaky'] });
    await c.until(ladder.id, 'finished');
    const ids = [...evaluations, copy].map(({ id }) => id);

    const repeats = new Repeats(createContext(c.store, c.queue, readQuotas({})));
    const [repeated] = await c.matches(tournament.id, { bot: `${DOOMED} alias` });
    await repeats.request(repeated, 0, undefined);
    await expect.poll(async () => (await repeats.look(repeated, 0)).status).toBe('played');
    expect(await c.holding(`log of ${DOOMED}`)).toEqual(['repeats', 'replays']);
    expect(await c.holding(`warning in ${DOOMED}`)).toEqual(['bot_builds', 'replays']);
    expect(await c.holding(`line of ${DOOMED}`)).toEqual(
      expect.arrayContaining(['evaluations', 'pairings', 'replays', 'results']),
    );

    const readLadder = async () => ({
      history: await api.ladders.history('club', {}),
      bots: (await api.ladders.get('club')).bots.map(({ bot, matches, standing }) => ({
        ...{ bot, matches, standing: unranked(standing) },
      })),
    });
    const totalsOf = ({ matches, opponents }) => [
      matches,
      opponents.map(({ wins, draws, losses }) => `${wins} ${draws} ${losses}`).sort(),
    ];
    const read = async () => ({
      evaluations: await Promise.all(ids.map((id) => readAll(c, id))),
      ladder: await readLadder(),
      record: totalsOf(await c.record('shaky')),
    });
    const before = await read();

    await expect(ada.bots.delete(game, `${DOOMED}@1`)).rejects.toThrow('without a version');
    const stale = await c.store.evaluations.find('id', ladder.id);
    const deletion = await ada.bots.delete(game, DOOMED);
    const after = await read();
    expect(figuresOf(after)).toEqual(figuresOf(before));
    // A tuning's history is of its values, so only that of the other bot's tuning stays.
    const histories = (all) => JSON.stringify(all).match(/"history":{"generations"/g).length;
    expect([before, after].map(histories)).toEqual([2, 1]);
    expect(deletion).toMatchObject({ versions: 2, anonymousName: 'deleted:1', waitingFor: [] });
    expect(deletion.changedEvaluations.toSorted()).toEqual(ids.toSorted());

    // A refit that began earlier brings nothing back, and one that begins now finds the same.
    await refreshSummary(c.store, await new Kinds().open(c.store, stale));
    expect(await c.holding(DOOMED)).toEqual(['bot_versions', 'packages']);
    for (const id of ids) await refreshSummary(c.store, await new Kinds().get(c.store, id));
    expect(await api.ladders.rebuild('club')).toMatchObject({ agrees: true });
    expect(await read()).toEqual(after);

    const [{ names }, { verdicts }] = after.evaluations;
    expect(names).toEqual(['deleted:1@1', 'a', 'deleted:1@2', 'shaky']);
    expect(
      verdicts.map(({ owner, problem, buildOutput }) => [owner, problem, buildOutput]),
    ).toEqual([
      [undefined, null, 'warning in a'],
      ['Ada', null, ''],
      [undefined, 'error in broken', ''],
      [undefined, null, 'warning in shaky'],
    ]);
    expect(await repeats.look(repeated, 0)).toBeUndefined();
    await expect(repeats.request(await api.getMatch(repeated.id), 0, undefined)).rejects.toThrow(
      '"deleted:1@2" was deleted, and its source is erased',
    );

    // The twin keeps the package, and plays for itself the matches that have lost their logs.
    expect(await api.bots.erasedAmong([twin.hash])).toEqual([]);
    const again = await finished(
      api.judge({ game, bots: ['a'], against: ['twin'], seed: 1, need: NEED }),
    );
    expect(again.reused).toBe(0);
    await api.bots.delete(game, 'twin');
    expect(await c.holding(DOOMED)).toEqual([]);
    expect(await api.bots.erasedAmong([twin.hash])).toEqual([twin.hash]);
    if (!c.place.location.databaseUrl) {
      await finishDeletions(c.store, c.queue);
      // In another process, since closing the file here would release this one's locks on it.
      const search = () => spawnSync('grep', ['-rq', DOOMED, c.place.location.dataFolder]).status;
      await expect.poll(search).toBe(1);
    }

    // The same name and files again are a new bot, of whoever uploads them.
    const heir = await c.upload(DOOMED, `${DOOMED} again`, await c.member('Bo'));
    expect([heir.version, await api.bots.erasedAmong([heir.hash])]).toEqual([1, []]);
    expect(await c.record(DOOMED)).toEqual({ matches: 0, opponents: [], faults: [] });
    expect((await api.listVerdicts(judging.id, PAGE)).items).toEqual(verdicts);
    await api.ladders.pause('club');
    expect((await api.ladders.join('club', { bots: [DOOMED] })).bots).toMatchObject([
      { matches: 0, standing: null },
    ]);
    const gone = (await api.ladders.get('club')).bots.filter(({ name }) => name === 'deleted:1');
    expect(gone.map(({ activity, reason }) => `${activity} ${reason}`)).toEqual([
      'out deleted',
      'out deleted',
    ]);
  });

  test('is finished by whoever comes next, if it is cut short or asked for twice', async (context) => {
    const { expect } = context;
    const c = await open(context, size, ['a', DOOMED]);
    await c.upload('twin', DOOMED);
    await c.addWorker({ work: play, slots: 4 });
    const ids = [];
    for (const seed of [1, 2, 3]) ids.push((await c.run(['a', DOOMED], 8, { seed })).id);
    const before = await Promise.all(ids.map((id) => readAll(c, id)));
    await c.stop();

    const stores = [await Store.open(c.place.location), await Store.open(c.place.location)];
    const queue = await openQueue(undefined, recordingLogger());
    context.onTestFinished(() => Promise.all([queue, ...stores].map((part) => part.close())));
    const [store] = stores;
    for (const name of [DOOMED, 'twin'])
      await store.transaction((store) =>
        store.deletions.open({ game: c.game, name }, null, Infinity),
      );
    // It stops once the name is out of every evaluation, and the logs are not.
    let steps = 0;
    const signal = {
      get aborted() {
        return steps > ids.length;
      },
      throwIfAborted() {
        if (++steps > ids.length) throw new Error('stopped');
      },
    };
    await finishDeletions(store, queue, signal);
    expect(await c.holding(DOOMED)).toEqual(expect.arrayContaining(['packages', 'replays']));
    expect(await c.holding(DOOMED)).not.toContain('entries');

    // Two connections to SQLite in one process would wait for each other.
    const rivals = c.place.location.databaseUrl ? stores : [store, store];
    await Promise.all(rivals.map((each) => finishDeletions(each, queue)));
    expect(await c.holding(DOOMED)).toEqual([]);
    const api = createStoredApi(createContext(store, queue, readQuotas({})));
    const matches = async (id) => (await api.listMatches(id, PAGE)).items;
    const after = await Promise.all(ids.map((id) => readAll({ api, matches }, id)));
    expect(figuresOf(after)).toEqual(figuresOf(before));
  });

  test('lets no bot take or imitate an anonymous name', async (context) => {
    const { expect } = context;
    const c = await open(context, size, ['a', DOOMED, 'deleted', 'undeleted:1']);
    for (const name of ['deleted:1', 'Deleted: 2', ' dеlеtеd：3', 'de\u200bIeted:4'])
      await expect(c.upload(name, 'x')).rejects.toThrow('as deleted bots are called so');
    const judging = { game: c.game, against: ['a'], need: NEED };
    for (const bot of [{ bot: 'a' }, { problem: 'none' }]) {
      const bots = [{ ...bot, name: 'deleted:1' }];
      expect(() => JudgeRequest.parse({ ...judging, bots })).toThrow('deleted bots');
    }

    // An earlier release allowed both this bot and this label.
    const { hash, manifest } = await c.api.findBot(c.game, 'a');
    await c.store.bots.addVersion(c.game, 'deleted:1', hash, manifest);
    await c.addWorker({ work: play });
    const { id } = await c.run([DOOMED, 'deleted:1', { bot: 'a', name: 'deleted:2' }], 6);
    expect((await c.api.bots.delete(c.game, DOOMED)).anonymousName).toBe('deleted:2');
    expect((await c.api.getEvaluation(id)).spec.entrants.map(({ name }) => name)).toEqual([
      'deleted:2@1',
      'deleted:1',
      'deleted:2',
    ]);
  });

  test("waits for other people's evaluations, and then erases it unasked", async (context) => {
    const { expect } = context;
    const c = await open(context, size, ['b']);
    const { api, game } = c;
    const [ada, bo] = [await c.member('Ada'), await c.member('Bo')];
    await c.upload('a', 'a', bo);
    await c.upload(DOOMED, DOOMED, ada);
    await addSlowWorker(c, isLaterBatch);
    const tuning = { game, bot: 'a', against: [DOOMED], matches: 64, maxMatches: 8 };
    const others = [
      await api.judge({ game, bots: ['a'], against: [DOOMED], seed: 1, need: NEED }),
      await bo.submit({ game, bots: ['b', DOOMED], seed: 1, matches: 20 }),
      await bo.tune(TuneRequest.parse(tuning)),
    ];
    const club = { name: 'club', game, seed: 1, bots: ['a', 'b', DOOMED], budget: 12 };
    const ladder = await api.ladders.create(LadderRequest.parse(club));

    const { waitingFor } = await ada.bots.delete(game, DOOMED);
    expect(waitingFor.map(({ id }) => id)).toEqual(others.map(({ id }) => id));
    expect((await ada.bots.delete(game, DOOMED)).waitingFor).toEqual(waitingFor);
    expect((await api.ladders.record('club', DOOMED)).membership).toBe('retired');
    for (const { items } of [await api.listBots(PAGE), await api.bots.latest(PAGE)])
      expect(items.map(({ name }) => name)).toEqual(['a', 'b']);
    for (const attempt of [
      () => c.upload(DOOMED, DOOMED, ada),
      () => c.upload(DOOMED, 'other'),
      () => c.start(['a', DOOMED], 2),
      () => api.ladders.join('club', { bots: [DOOMED] }),
      () => ada.bots.check(game, DOOMED),
    ])
      await expect(attempt()).rejects.toThrow('is deleted. Its name is free once it is erased');
    await expect(c.store.bots.hold(game, others[1].spec.entrants)).rejects.toThrow('deleted');

    await c.stop();
    const next = await openCluster(context, c.place);
    await next.addWorker({ work: play, slots: 4 });
    for (const { id, planned } of others)
      expect((await next.until(id, 'finished')).played).toBe(planned);
    const { comparison } = (await next.api.getEvaluation(others[2].id)).summary.tuning;
    expect((await next.until(comparison, 'finished')).played).toBe(8);
    await next.until(ladder.evaluation, 'finished');
    await expect.poll(() => c.holding(DOOMED), { interval: 500 }).toEqual([]);
  });

  test("waits a week for a member's judging, but for good for an admin's", async (context) => {
    const { expect } = context;
    const c = await open(context, size, ['a', 'b']);
    const { api, game } = c;
    const [ada, bo] = [await c.member('Ada'), await c.member('Bo')];
    await c.upload(DOOMED, DOOMED, ada);
    const worker = await addSlowWorker(c, isLaterBatch);
    const judging = { game, bots: [DOOMED, 'b'], against: ['a'], seed: 1, need: NEED };
    const tournament = { game, bots: ['a', DOOMED], matches: 20 };
    const marks = await api.judge(judging);
    const [slow, paused, running, stopped, comparison] = [
      await api.submit({ ...tournament, seed: 2 }),
      await api.submit({ ...tournament, seed: 3 }),
      await bo.submit({ ...tournament, seed: 4 }),
      await bo.judge({ game, bots: ['b'], against: [DOOMED, 'a'], need: { wins: 3, games: 6 } }),
      await bo.compare(CompareRequest.parse({ game, candidate: 'a', baseline: DOOMED })),
    ];
    for (const [{ id }, played] of [
      [slow, 2],
      [running, 2],
      [stopped, 4],
    ])
      await expect.poll(async () => (await api.getProgress(id)).played).toBe(played);
    for (const { id } of [marks, paused, stopped, comparison]) await api.cancel(id);
    const idsOf = (evaluations) => evaluations.map(({ id }) => id);
    const waitedFor = async () => idsOf((await ada.bots.delete(game, DOOMED)).waitingFor);
    const age = (table, column, days) =>
      runSql(c.place.location, `update ${table} set ${column} = ${column} - ${days * 86_400_000}`);

    await waitedFor();
    await age('deletions', 'requested_at', 6);
    expect(await waitedFor()).toEqual(idsOf([marks, slow, paused, running, stopped]));
    await age('deletions', 'requested_at', 1);
    expect(await waitedFor()).toEqual([marks.id, slow.id]);
    await age('batches', 'stored_at', 1);
    expect(await waitedFor()).toEqual([marks.id]);

    const before = await readAll(c, stopped.id);
    await api.deleteEvaluation(marks.id);
    await finishDeletions(c.store, c.queue);
    expect(await c.holding(DOOMED)).toEqual([]);
    expect(figuresOf(await readAll(c, stopped.id))).toEqual(figuresOf(before));
    await worker.release();
    await expect(bo.resume(comparison.id, {})).rejects.toThrow('"deleted:1" was deleted');
    await bo.resume(stopped.id, {});
    const { played } = await c.until(stopped.id, 'finished');
    const [{ series }] = (await api.listVerdicts(stopped.id, PAGE)).items;
    expect([played, series[0]]).toEqual([
      8,
      { ...before.verdicts[0].series[0], opponent: 'deleted:1', verdict: 'undecided' },
    ]);
    expect((await c.until(slow.id, 'finished')).played).toBe(2);
    expect(await c.holding(DOOMED)).toEqual([]);
  });

  test("frees its owner's quota at once, and waits for no member beyond as much again", async (context) => {
    const { expect } = context;
    const c = await open(context, size, ['a']);
    const quotas = { LUDUS_MEMBER_BOTS: '1', LUDUS_MEMBER_STORAGE_MB: '1' };
    const [ada, bo] = [await c.member('Ada', quotas), await c.member('Bo')];
    const waits = [];
    for (const name of ['one', 'two', 'three']) {
      const files = botFiles({
        'bot.js': `export function act() {} // ${name.repeat(6e5 / name.length)}`,
      });
      await ada.uploadBot({ game: c.game, files, settings: { name, protocol: 'json' } });
      const judging = { game: c.game, bots: ['a'], against: [name], need: NEED };
      await bo.cancel((await bo.judge(judging)).id);
      if (name === 'three') await c.api.judge(judging);
      waits.push((await ada.bots.delete(c.game, name)).waitingFor.map(({ status }) => status));
    }
    expect(waits).toEqual([['cancelled'], [], ['running']]);
  });

  test("goes on with the deleter's own without it, and ignores late reports", async (context) => {
    const { expect } = context;
    const doomed = [DOOMED, `${DOOMED}-broken`];
    const c = await open(context, size, [...doomed, 'a', 'b', 'c', 'd'], 'poker-table');
    const { api, game } = c;
    const worker = await addSlowWorker(c, (job) =>
      job.kind === 'check' ? [1, 4].includes(job.bots.length) : job.firstSample > 0,
    );
    const running = await c.start(['a', DOOMED, 'b', 'c', 'd'], 180, { seats: 3 });
    const checking = await c.start(['a', doomed[1], 'b', 'c'], 4, { seats: 2 });
    const rejected = await c.start([doomed[1], 'a', 'b'], 6, { seats: 2 });
    await api.bots.check(game, DOOMED);
    await c.until(rejected.id, 'rejected');
    // As an older store may have it, where the text did not say for sure which bot it was about.
    const unclear = await c.start([doomed[1], 'c', 'd'], 6, { seats: 2 });
    await c.until(unclear.id, 'rejected');
    await c.store.withEvaluation(unclear.id, (store, { number }) =>
      store.evaluations.update(number, { culprit: null }),
    );
    await expect.poll(async () => (await api.getProgress(running.id)).played).toBeGreaterThan(0);
    await expect.poll(() => new Set(worker.late.map(({ kind }) => kind)).size).toBe(2);

    for (const name of doomed) expect((await api.bots.delete(game, name)).waitingFor).toEqual([]);
    await worker.release();
    const { played, planned, summary } = await c.until(running.id, 'finished');
    const matches = await c.matches(running.id);
    expect([planned, summary.matches, matches.length]).toEqual([played, played, played]);
    const isWithout = ({ seats }) => seats.every(({ bot }) => bot !== 'deleted:1');
    // Four of its ten tables are without it.
    expect(matches.filter(isWithout)).toHaveLength(72);
    expect(await api.getProgress(checking.id)).toMatchObject({ status: 'cancelled', played: 0 });
    expect(await api.getProgress(rejected.id)).toMatchObject({
      status: 'rejected',
      error: `bot "deleted:2": ${ERASED}`,
    });
    expect((await api.getProgress(unclear.id)).error).toBe(
      `a bot or the game cannot play: ${ERASED}`,
    );
    expect(await c.holding(DOOMED)).toEqual([]);
  });

  test('erases what workers said of it, and voids only what can be played again', async (context) => {
    const { expect } = context;
    const c = await open(context, size, [DOOMED, 'a', 'b']);
    const { api, game, store } = c;
    let worker = 'first';
    const work = (job) => play(job).map((report) => ({ ...report, worker }));
    await c.addWorker({ work, slots: 4 });
    const voidAll = (next) => {
      const voided = worker;
      worker = next;
      return api.workers.void(voided, {});
    };
    const request = CompareRequest.parse({ game, candidate: 'a', baseline: DOOMED, maxMatches: 8 });
    const [tournament, comparison] = [
      await c.run([DOOMED, 'a', 'b'], 24),
      await c.finished(api.compare(request)),
    ];
    await voidAll('second');
    for (const { id } of [tournament, comparison]) await c.until(id, 'finished');
    expect(await c.holding(`line of ${DOOMED}`)).toContain('voided_results');

    const failed = await c.run([DOOMED, 'b'], 2, { seed: 2 });
    const { number } = await store.evaluations.find('id', failed.id);
    const words = `a worker choked on the output of ${DOOMED}`;
    const entry = { pairing: 0, sample: 1, matches: [], bots: [DOOMED, 'b'], seed: 1 };
    await store.evaluations.update(number, { setAside: [{ ...entry, reason: words }] });
    await api.getEvaluation(failed.id);
    await store.evaluations.update(number, { error: words });
    const batch = await store.batches.find({ evaluation: number, pairing: 0, firstSample: 0 });
    await store.batches.prune(batch, 0, gzipSync(`{"damaged": "log of ${DOOMED}`));

    await api.bots.delete(game, DOOMED);
    expect(await c.holding(DOOMED)).toEqual([]);

    const read = () => Promise.all([tournament, comparison].map(({ id }) => readAll(c, id)));
    const before = await read();
    const { evaluations, kept } = await voidAll('third');
    expect([evaluations, kept]).toMatchObject([
      [{ id: tournament.id, matches: 8 }],
      [
        { id: tournament.id, matches: 16 },
        { id: comparison.id, matches: 8 },
        { id: failed.id, matches: 2 },
      ],
    ]);
    await c.until(tournament.id, 'finished');
    const workers = (await c.matches(tournament.id)).map((match) => match.worker);
    expect(workers.filter((name) => name === 'third')).toHaveLength(8);
    expect(JSON.stringify(await read()).replaceAll('"third"', '"second"')).toBe(
      JSON.stringify(before),
    );
  });
});
