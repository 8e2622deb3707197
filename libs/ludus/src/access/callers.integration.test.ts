import { recordingLogger } from '#test/backends.ts';
import { SIZES, openCluster } from '#test/stand-ins.ts';
import { readQuotas } from '@ludus/contracts';
import { Kinds } from '@ludus/evaluations';
import { openQueue } from '@ludus/queue';
import { Store, sqliteFileIn } from '@ludus/store';
import Libsql from 'libsql';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { Callers } from './callers.ts';

const RULES = { adminToken: 'the-admin', workerToken: 'the-worker', exposed: false };
const PAGE = { limit: 10 };

async function openCallers(location, rules) {
  const store = await Store.open(location);
  const queue = await openQueue(undefined, recordingLogger());
  onTestFinished(() => Promise.all([queue.close(), store.close()]));
  const backend = { store, queue, quotas: readQuotas({}), kinds: new Kinds() };
  const callers = new Callers(backend, { ...RULES, ...rules });
  return (token) => callers.identify(token && `Bearer ${token}`);
}

/** The methods that do not refuse the caller's role. Without arguments, they fail in some other way if at all. */
async function methodsOpenTo(api, refusal) {
  const open = [];
  for (const [group, methods] of Object.entries(api)) {
    if (group === 'identity') continue;
    for (const [name, method] of Object.entries(methods)) {
      const outcome = await method().catch((error) => error);
      if (outcome?.code !== refusal) open.push(`${group}.${name}`);
    }
  }
  return open;
}

it('refuses by role in every method, with no server in front', async () => {
  const as = await openCallers('memory', { reading: 'token' });
  const joining = ['invitations.check', 'invitations.accept'];
  expect(await methodsOpenTo(await as(), 'unauthorized')).toEqual(['accounts.me', ...joining]);
  expect(await methodsOpenTo(await as('wrong'), 'unauthorized')).toEqual(joining);
  expect(await methodsOpenTo(await as('the-worker'), 'forbidden')).toEqual([
    'accounts.me',
    'bots.openPackage',
    'bots.findErased',
    'cluster.get',
  ]);

  const admin = await as('the-admin');
  const { tokens } = await admin.accounts.createTokens({ names: ['ada'], role: 'member' });
  const adas = await methodsOpenTo(await as(tokens[0].token), 'forbidden');
  const admins = await methodsOpenTo(admin, 'forbidden');
  expect(admins.filter((method) => !adas.includes(method))).toEqual([
    ...['createTokens', 'namesIn', 'listTokens', 'revokeToken'].map((name) => `accounts.${name}`),
    ...['create', 'list', 'revoke'].map((name) => `invitations.${name}`),
    'games.add',
    'evaluations.submitFinal',
    ...['create', 'edit', 'pause', 'resume', 'rebuild', 'delete'].map((name) => `ladders.${name}`),
    'cluster.listWorkers',
    'cluster.voidWorker',
  ]);
});

it('writes nothing to answer a read', async (context) => {
  const place = await SIZES[0].locate();
  const cluster = await openCluster(context, place);
  const game = 'fruitbots';
  const files = [{ path: 'bot.js', bytes: Buffer.from('function make_move() {}') }];
  const { hash } = await cluster.api.uploadBot({ game, files, settings: { name: 'mine' } });
  const [{ token }] = (await cluster.api.tokens.create({ names: ['ada'], role: 'member' })).tokens;
  await cluster.addWorker();
  const id = await cluster.submit(4, { bots: ['mine', 'builtin:random'] });
  await cluster.until(id, 'finished');
  await cluster.api.ladders.create({ name: 'club', game, bots: ['mine'] });
  await cluster.stop();

  const as = await openCallers(place.location);
  // It changes whenever another connection commits a change.
  const onlooker = new Libsql(sqliteFileIn(place.location.dataFolder));
  const readVersion = () => onlooker.prepare('pragma data_version').all();
  const before = readVersion();
  const admin = await as('the-admin');
  for (const api of [admin, await as(token), await as()]) {
    const { accounts, games, bots, evaluations, matches, ladders } = api;
    await Promise.all([
      accounts.me(),
      games.list(),
      games.get(game),
      api.cluster.get({ activity: true }),
    ]);
    await Promise.all([bots.list(PAGE), bots.latest(PAGE), bots.find(game, 'mine')]);
    for (const read of [bots.versions, bots.record, bots.playedIn]) await read(game, 'mine', PAGE);
    await Promise.all([evaluations.list(PAGE), evaluations.get(id), evaluations.progress(id)]);
    await matches.get((await matches.list(id, PAGE)).items[0].id);
    for (const read of [matches.csv, matches.ndjson]) await text(await read(id, {}));
    await Promise.all([ladders.list(PAGE), ladders.record('club', 'mine')]);
    for (const read of [ladders.get, ladders.crossTable, ladders.history]) await read('club', {});
  }
  await Promise.all([admin.bots.build(game, 'mine'), admin.bots.openPackage(hash)]);
  await Promise.all([admin.accounts.listTokens(PAGE), admin.cluster.listWorkers()]);
  expect(readVersion()).toEqual(before);

  await admin.accounts.createTokens({ names: ['bo'], role: 'member' });
  expect(readVersion()).not.toEqual(before);
});
