import { openWithBots as open, play } from '#test/named-bots.ts';
import { SIZES } from '#test/stand-ins.ts';
import { LadderRequest } from '@ludus/contracts';
import { describe, it } from 'vitest';

const PAGE = { limit: 100 };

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
    expect((await c.api.listEvaluations(PAGE)).items).toMatchObject([
      { kind: 'build', bots: ['broken'] },
    ]);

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
});
