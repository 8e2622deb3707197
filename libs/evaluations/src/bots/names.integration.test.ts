import { STORES, recordingLogger } from '#test/backends.ts';
import { botFiles } from '#test/files.ts';
import { LadderRequest, readQuotas } from '@ludus/contracts';
import { Tokens, createStoredApi } from '@ludus/ludus';
import { openQueue } from '@ludus/queue';
import { Store } from '@ludus/store';
import { describe, it } from 'vitest';
import { createContext } from '../context.ts';
import { Member } from '../members/member.ts';

const game = 'fruitbots';

async function open({ onTestFinished }, locate) {
  const store = await Store.open(await locate());
  const queue = await openQueue(undefined, recordingLogger());
  onTestFinished(() => queue.close().then(() => store.close()));
  await new Tokens(store).create({ names: ['ada', 'bo'], role: 'member' });
  const quotas = readQuotas({});
  const apiOf = (who) =>
    createStoredApi(
      createContext(store, queue, quotas, { member: who && new Member(who, quotas) }),
    );
  let uploads = 0;
  const upload = (who, name, more = {}) => {
    const files = botFiles({ 'bot.js': `function make_move() {} // ${uploads++}` });
    return apiOf(who).uploadBot({ game, files, settings: { name }, ...more });
  };
  return { store, admin: apiOf(undefined), upload };
}

describe.each(STORES)('on $name', ({ available, locate }) => {
  const test = it.runIf(available);

  test('refuses a new name that reads as a version, a folder or nothing', async (context) => {
    const { expect } = context;
    const { admin, upload } = await open(context, locate);
    for (const name of ['x@2', 'x@latest', 'x@previous', '..', '.', ' ', '\u200b']) {
      for (const who of ['ada', undefined])
        await expect(upload(who, name)).rejects.toThrow('a bot cannot be called');
    }
    for (const name of ['x@home', '@2', '...', 'a/..'])
      expect(await upload('ada', name)).toMatchObject({ name, version: 1 });
    const bots = [{ bot: 'builtin:random', name: 'x@2' }];
    const ladder = admin.ladders.create(LadderRequest.parse({ name: 'club', game, bots }));
    await expect(ladder).rejects.toThrow('a version of "x"');
  });

  test("refuses a new name that reads as another member's", async (context) => {
    const { expect } = context;
    const { upload } = await open(context, locate);
    await upload('ada', 'Équipe');
    await upload(undefined, 'house');
    for (const name of ['équipe', 'ÉQUIPE', 'E\u0301quipe', 'Équipe ', 'House'])
      await expect(upload('bo', name)).rejects.toThrow('too like');
    await expect(upload(undefined, 'équipe')).rejects.toMatchObject({
      membersBot: { name: 'Équipe', member: 'ada' },
    });
    const meant = await upload(undefined, 'équipe', { updateBotOf: ['ada'] });
    expect(meant).toMatchObject({ name: 'Équipe', version: 2 });
    // One's own names mislead no one else.
    expect(await upload('ada', 'équipe')).toMatchObject({ name: 'équipe', version: 1 });
    expect(await upload(undefined, 'House')).toMatchObject({ name: 'House', version: 1 });

    for (let round = 0; round < 8; round++) {
      const both = [upload('ada', `bot${round}`), upload('bo', `BOT${round}`)];
      const outcomes = (await Promise.allSettled(both)).map(({ status }) => status);
      expect(outcomes.sort()).toEqual(['fulfilled', 'rejected']);
    }
  });

  test('keeps such names in use where they are stored already', async (context) => {
    const { expect } = context;
    const { store, admin, upload } = await open(context, locate);
    await upload('ada', 'x');
    const { hash, manifest } = await upload('ada', 'x');
    for (const name of ['x@2', 'X', '..']) {
      await store.bots.addVersion(game, name, hash, manifest, 'bo');
      expect(await upload('bo', name)).toMatchObject({ name, version: 2 });
    }
    await admin.ladders.create(LadderRequest.parse({ name: 'club', game, bots: ['x', 'x@2@2'] }));
    for (const bot of ['x@2', 'x@2@2']) {
      const { bots } = await admin.ladders.retire('club', { bots: [bot] });
      expect(bots.map(({ registered }) => registered)).toEqual([bot]);
    }
  });
});
