import { STORES, recordingLogger } from '#test/backends.ts';
import { allPages, readQuotas } from '@ludus/contracts';
import { Member, createContext } from '@ludus/evaluations';
import { openQueue } from '@ludus/queue';
import { Store } from '@ludus/store';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createStoredApi } from '../stored-api.ts';
import { Tokens } from './tokens.ts';

const QUOTAS = readQuotas({
  LUDUS_MEMBER_BOTS: '2',
  LUDUS_MEMBER_STORAGE_MB: '1',
  LUDUS_MEMBER_MATCHES: '100',
  LUDUS_MEMBER_RUNNING: '2',
  LUDUS_MEMBER_EVALUATIONS: '6',
  LUDUS_MEMBER_ENTRANTS: '3',
});

const upload = (api, name, comment = '') =>
  api.uploadBot({
    game: 'fruitbots',
    files: [{ path: 'bot.js', bytes: Buffer.from(`function make_move() {} // ${comment}`) }],
    settings: { name },
  });

const submit = (api, matches, key, more = {}) =>
  api.submit(
    { game: 'fruitbots', bots: ['builtin:random', 'builtin:nearest'], seed: 1, matches, ...more },
    key,
  );

const accepted = async (attempts) =>
  (await Promise.allSettled(attempts)).flatMap((attempt) => attempt.value ?? []);

for (const { name, available, locate } of STORES) {
  describe.runIf(available)(`accounts in ${name}`, () => {
    let store, queue, admin;
    beforeAll(async () => {
      store = await Store.open(await locate());
      queue = await openQueue(undefined, recordingLogger());
      admin = createStoredApi(createContext(store, queue, QUOTAS));
    });
    afterAll(() => Promise.all([queue.close(), store.close()]));

    async function join(name) {
      await admin.tokens.create({ names: [name], role: 'member' });
      return createStoredApi(
        createContext(store, queue, QUOTAS, { member: new Member(name, QUOTAS) }),
      );
    }

    it('finds a token until it is revoked or replaced, and pages them', async () => {
      const tokens = new Tokens(store);
      const make = async (names, replace) =>
        (await tokens.create({ names, role: 'member', replace })).tokens;
      const [ada, bo] = await make(['Ada', 'Bo/b']);
      expect(await tokens.find(ada.token)).toMatchObject({ name: 'Ada', role: 'member' });
      expect(await store.accounts.findToken(ada.token)).toBeUndefined();
      await expect(make(['Cy', 'cy'])).rejects.toThrow('twice');

      const [again] = await make(['ADA'], true);
      expect([again.name, await tokens.find(ada.token)]).toEqual(['Ada', undefined]);
      const listed = [];
      for await (const page of allPages((query) => tokens.list({ ...query, limit: 1 })))
        listed.push(...page.map(({ id }) => id));
      expect(listed).toEqual([again.id, bo.id]);
      await tokens.revoke(bo.id);
      expect(await tokens.find(bo.token)).toBeUndefined();
    });

    it('bounds the size and the number of evaluations, even of those that play nothing', async () => {
      const api = await join('hoarder');
      const bots = new Array(4).fill('builtin:random');
      await expect(submit(api, 12, undefined, { bots })).rejects.toThrow('LUDUS_MEMBER_ENTRANTS');
      for (let count = 0; count < 6; count++) await api.cancel((await submit(api, 2)).id);
      await expect(submit(api, 2)).rejects.toThrow('LUDUS_MEMBER_EVALUATIONS');
    });

    it('gives a name to one of those who ask for it at once, until it is deleted', async () => {
      const members = await Promise.all(['a', 'b', 'c', 'd'].map(join));
      const uploads = members.map((api, index) => upload(api, 'wanted', index % 2));
      expect(await accepted(uploads)).toHaveLength(1);
      await upload(admin, 'teacher');
      await expect(upload(members[0], 'teacher')).rejects.toThrow('someone else');
      await admin.bots.delete('fruitbots', 'teacher');
      expect((await upload(members[0], 'teacher')).version).toBe(1);
    });

    it('holds a member to their bots and bytes', async () => {
      const api = await join('hoarder');
      const [kept, ...others] = await accepted(['x', 'y', 'z'].map((bot) => upload(api, bot)));
      expect(others).toHaveLength(1);
      const large = 'x'.repeat(600_000);
      await upload(api, kept.name, large);
      expect((await upload(api, kept.name, large)).version).toBe(2);
      await expect(upload(api, kept.name, `${large}!`)).rejects.toThrow('LUDUS_MEMBER_STORAGE_MB');
    });

    it('holds a member to their matches and running evaluations, also on resuming', async () => {
      const api = await join('eager');
      await expect(submit(api, 102)).rejects.toThrow('LUDUS_MEMBER_MATCHES');
      await expect(submit(api, 2, undefined, { memoryMb: 4096 })).rejects.toThrow('MEMORY_MB');
      const started = await accepted([1, 2, 3, 4].map(() => submit(api, 20)));
      expect(started).toHaveLength(2);
      const [{ id }] = started;
      await api.cancel(id);
      const last = await submit(api, 80, 'key');
      expect((await submit(api, 80, 'key')).id).toBe(last.id);
      await expect(api.resume(id, {})).rejects.toThrow('LUDUS_MEMBER_MATCHES');
      await api.deleteEvaluation(last.id);
      expect((await api.resume(id, {})).status).toBe('running');
      await expect(submit(api, 2)).rejects.toThrow('LUDUS_MEMBER_RUNNING');
    });

    it("keeps one caller's idempotency keys from another's", async () => {
      const callers = [admin, await join('one'), await join('other')];
      const started = await Promise.all(callers.map((api) => submit(api, 2, 'shared')));
      expect(started.map(({ owner }) => owner)).toEqual([undefined, 'one', 'other']);
    });
  });
}
