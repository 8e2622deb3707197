import { STORES, runSql, tablesWith } from '#test/backends.ts';
import { Acceptance, InvitationRequest, allItems } from '@ludus/contracts';
import { Store } from '@ludus/store';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Invitations } from './invitations.ts';
import { Tokens } from './tokens.ts';

const DAY_MS = 86_400_000;

/** What became of attempts that were made at once: a role, or the code of a refusal. */
const outcomesOf = async (attempts) =>
  (await Promise.allSettled(attempts))
    .map(({ value, reason }) => value?.role ?? reason.code)
    .sort();

for (const { name, available, locate } of STORES) {
  describe.runIf(available)(`invitations in ${name}`, () => {
    let location, store, invitations, tokens;
    beforeAll(async () => {
      location = await locate();
      store = await Store.open(location);
      [invitations, tokens] = [new Invitations(store), new Tokens(store)];
    });
    afterAll(() => store.close());

    const invite = (request = {}) => invitations.create(InvitationRequest.parse(request));
    const join = ({ secret }, name) => invitations.accept(Acceptance.parse({ secret, name }));
    const listAll = () => allItems((query) => invitations.list({ ...query, limit: 2 }));
    const reload = async ({ id }) => (await listAll()).find((each) => each.id === id);

    it('makes members, says who joined by which link, and stores no secret', async () => {
      const [one, other, unused] = [await invite(), await invite(), await invite()];
      expect(one).toMatchObject({ status: 'open', uses: 100, ladder: null });
      expect(Date.parse(one.expiresAt) - Date.parse(one.createdAt)).toBe(14 * DAY_MS);
      const { token } = await join(one, 'Ada');
      await join(other, 'Bo');
      expect(await tokens.find(token)).toMatchObject({ name: 'Ada', role: 'member' });
      const joined = (await listAll()).map(({ id, joined }) => [
        id,
        joined.map(({ name }) => name),
      ]);
      expect(joined.sort()).toEqual(
        [
          [one.id, ['Ada']],
          [other.id, ['Bo']],
          [unused.id, []],
        ].sort(),
      );
      expect(await tokens.find(one.secret)).toBeUndefined();
      expect(await tablesWith(location, one.secret, token)).toEqual([]);
    });

    it('refuses a taken name however it is written, even if it has no token left', async () => {
      const made = await tokens.create({ names: ['Zoë Weiß'], role: 'admin' });
      await tokens.revoke(made.tokens[0].id);
      const link = await invite({ uses: 1 });
      const spellings = ['Zoë Weiß', 'ZOË WEISS', ' zoë \u00a0weiß', 'ZoëWeiß', 'Zoe\u0308 Weiß'];
      for (const spelling of [...spellings, 'Ｚoë Weiß', 'Zo\u200bë Weiß'])
        await expect(join(link, spelling), spelling).rejects.toThrow(/is taken.*ask an admin/);
      await expect(join(link, '\u200b')).rejects.toThrow('can be seen');
      expect((await join(link, 'Zoë B. Weiß')).role).toBe('member');
    });

    it('keeps in a name nothing that is hidden, except what its script needs', async () => {
      const link = await invite();
      const persian = '\u0639\u0644\u06cc\u200c\u0631\u0636\u0627';
      const names = [];
      for (const given of ['\u202eecarG', '\u200e Di \u200b Ng\u00ad', persian])
        names.push((await join(link, given)).name);
      expect(names).toEqual(['ecarG', 'Di Ng', persian]);

      const { token } = await join(link, 'Ed\u200b');
      await tokens.create({ names: ['Ed'], role: 'member', replace: true });
      expect(await tokens.find(token)).toBeUndefined();
    });

    it('gives a name to one of those who ask at once, by whichever link', async () => {
      const names = ['Cy Do', 'cy do', 'CyDo', 'Ｃy Do', 'C y Do'];
      const links = await Promise.all(names.map(() => invite()));
      const outcomes = await outcomesOf(names.map((name, index) => join(links[index], name)));
      expect(outcomes).toEqual([...new Array(4).fill('conflict'), 'member']);
    });

    it('gives the last use to one of those who ask at once', async () => {
      const link = await invite({ uses: 2 });
      await join(link, 'first');
      const outcomes = await outcomesOf([1, 2, 3, 4, 5].map((n) => join(link, `late ${n}`)));
      expect(outcomes).toEqual([...new Array(4).fill('forbidden'), 'member']);
      expect((await reload(link)).joined).toHaveLength(2);
    });

    it.each([
      ['revoked', 'has been revoked', ({ id }) => invitations.revoke(id)],
      ['used-up', 'is used up', (link) => join(link, 'the last')],
      [
        'expired',
        'has expired',
        ({ id }) =>
          runSql(location, `update invitations set expires_at = created_at where id = '${id}'`),
      ],
    ])('makes nothing once it is %s, and keeps those who joined', async (status, message, end) => {
      const link = await invite({ uses: 2 });
      const { token } = await join(link, `before ${status}`);
      await end(link);
      await expect(invitations.check(link)).rejects.toThrow(message);
      await expect(join(link, 'too late')).rejects.toThrow(message);
      expect(await tablesWith(location, 'too late')).toEqual([]);
      expect((await reload(link)).status).toBe(status);
      expect((await tokens.find(token)).name).toBe(`before ${status}`);
    });

    it('refuses what could not work', async () => {
      const inDays = (days) => ({ expiresAt: new Date(Date.now() + days * DAY_MS).toISOString() });
      await expect(invite(inDays(-1))).rejects.toThrow('in the future');
      await expect(invite(inDays(367))).rejects.toThrow('at most 366 days');
      await expect(invite({ ladder: 'none' })).rejects.toThrow('no ladder "none"');
      await expect(join({ secret: 'invite_0' }, 'anyone')).rejects.toThrow('whole link');
      await expect(invitations.revoke('i0')).rejects.toThrow('no invitation');
      await expect(invitations.list({ cursor: 'x', limit: 1 })).rejects.toThrow('not a cursor');
    });
  });
}
