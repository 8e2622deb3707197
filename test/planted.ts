// A server on which Ada and the admin have left secrets in every kind of evaluation, ended and not.

import { expect, vi } from 'vitest';
import { freshPostgres, freshRedis, hasPostgres, readRows, runSql } from './backends.ts';
import { botForm, callerOf } from './classroom.ts';
import { ludusJson, startService } from './command.ts';
import { tempFolder } from './files.ts';
import { EXAMPLE } from './own-games.ts';

/** Of Ada's bots, each in the one place that its name says. */
export const BOT_SECRETS = {
  parameter: 'plantedKnob',
  declaredValue: '0.1234567891',
  range: '7.6543219876',
  override: '0.9876543219',
  file: 'planted-file',
  build: 'planted-build',
  run: 'planted-run',
  alias: 'planted-alias',
  url: 'planted-url',
  source: 'planted-source',
  log: 'planted-log',
  fault: 'planted-fault',
  attribute: 'plantedFact',
  note: 'planted-note',
};
export const ADMINS_PARAMETER = 'adminsKnob';
/** Its bot is registered and never played, so nothing connects to it. */
export const BOT_HOST = '127.0.0.1:26999';

/** It crashes on the second turn, and so loses what a built-in bot wins. */
const SOURCE = `let turn = 0;
function make_move() { trace('planted' + '-log'); trace('[TDATA] planted' + 'Fact = 1'); if (turn++) throw new Error('planted' + '-fault'); return EAST; } // planted-source`;

const TUNED = { bot: 'adas', parameters: { plantedKnob: Number(BOT_SECRETS.override) } };
const LONG = 150_000;
/** It takes far more matches to decide than are played here. */
const SLOW_TEST = { elo0: 0, elo1: 0.01, alpha: 1e-9, beta: 1e-9 };
const OPPONENTS = { baseline: 'builtin:nearest', against: ['bos'] };

const requestsOf = (matches, test) => ({
  tournament: ['evaluations', { bots: [TUNED, 'bos'], matches }],
  judge: [
    'evaluations/judge',
    { bots: [TUNED], against: ['bos'], need: { wins: 1, games: matches } },
  ],
  compare: ['evaluations/compare', { candidate: TUNED, ...OPPONENTS, test, maxMatches: matches }],
  tune: ['evaluations/tune', { bot: TUNED, against: ['bos'], matches, maxMatches: 4 }],
});

function formOf(name, file, source, fields) {
  const form = botForm(name, source, fields);
  form.set('file', new Blob([source]), file);
  return form;
}

async function openServer() {
  const place = { dataFolder: tempFolder(), databaseUrl: hasPostgres ? await freshPostgres() : '' };
  const tokens = { admin: 'the-admin', worker: 'the-worker' };
  const shared = { LUDUS_SANDBOX: 'none', LUDUS_REDIS_URL: await freshRedis() };
  const roomy = ['MEMBER_REQUESTS', 'VISITOR_REQUESTS', 'MEMBER_MATCHES', 'MEMBER_RUNNING'];
  const settings = {
    ...shared,
    ...Object.fromEntries(roomy.map((quota) => [`LUDUS_${quota}`, '10000000'])),
    LUDUS_DATA: place.dataFolder,
    LUDUS_DATABASE_URL: place.databaseUrl,
    LUDUS_ADMIN_TOKEN: tokens.admin,
    LUDUS_WORKER_TOKEN: tokens.worker,
    LUDUS_LOG_LEVEL: 'debug',
  };
  const server = await startService('serve --jobs 0', {
    env: { ...settings, LUDUS_URL_HOSTS: BOT_HOST },
  });
  const envOf = (who) => ({ ...shared, LUDUS_SERVER: server.url, LUDUS_TOKEN: tokens[who] });
  const worker = await startService('worker --jobs 1', { env: envOf('worker') });
  const call = callerOf(server, tokens);
  async function ok(...request) {
    const { status, text, json } = await call(...request);
    expect(status, `${request[1]}: ${text}`).toBeLessThan(300);
    return json;
  }
  for (const { name, token } of (await ok('admin', 'POST tokens', { names: ['ada', 'bo'] })).tokens)
    tokens[name] = token;
  return { server, settings, worker, place, tokens, envOf, call, ok };
}

async function uploadBots({ ok, envOf }) {
  const { parameter, declaredValue, range, file, build, run, alias, note } = BOT_SECRETS;
  const parameters = `${parameter}: { value: ${declaredValue}, min: 0, max: ${range} }`;
  const { hash } = await ok(
    'ada',
    'POST bots',
    formOf('adas', `${file}.js`, SOURCE, { parameters, note }),
  );
  const commands = { game: 'filler', build, run, alias };
  await ok('ada', 'POST bots', formOf('process', 'bot.py', 'input()', commands));
  const service = botForm('service', '', {
    game: 'hive',
    url: `http://${BOT_HOST}/${BOT_SECRETS.url}`,
  });
  service.delete('file');
  const served = await ok('ada', 'POST bots', service);
  const idle = 'function make_move() { return PASS; }';
  await ok('bo', 'POST bots', botForm('bos', idle));
  await ok('admin', 'POST bots', botForm('admins', idle, { parameters: `${ADMINS_PARAMETER}=1` }));
  await ludusJson(`games add ${EXAMPLE}`, { env: envOf('admin') });
  return [hash, served.hash];
}

/** Those in `open` are stopped halfway, and the worker with them. Each given seed is used once. */
export async function plantSecrets() {
  const room = await openServer();
  const { ok, place, tokens, server } = room;
  const hashes = await uploadBots(room);
  const [ended, open] = [{}, {}];
  let lastSeed = 73_409_125_500;
  const given = () => ({ game: 'fruitbots', seed: ++lastSeed });

  const until = (route, holds) =>
    vi.waitUntil(
      async () => {
        const answer = await ok('admin', `GET ${route}`);
        return holds(answer) && answer;
      },
      { timeout: 90_000, interval: 50 },
    );
  const finish = ({ id }) => until(`evaluations/${id}`, ({ status }) => status === 'finished');
  const closingOf = async (tuning) => ({ id: (await finish(tuning)).summary.tuning.comparison });
  async function stopHalfway({ id }) {
    await until(`evaluations/${id}/matches?limit=4&unbroken=true`, ({ items }) => items.length > 0);
    return ok('ada', `POST evaluations/${id}/cancel`);
  }
  async function submitList(lines) {
    const response = await fetch(
      `${server.url}/api/v1/evaluations/list?${new URLSearchParams(given())}`,
      {
        method: 'POST',
        headers: { authorization: `Bearer ${tokens.ada}`, 'content-type': 'application/x-ndjson' },
        body: '{"bots":["adas","bos"]}\n'.repeat(lines),
      },
    );
    return response.json();
  }
  async function playLadder(name, seed) {
    const bots = [TUNED, 'bos', { bot: 'admins', parameters: { [ADMINS_PARAMETER]: 2 } }];
    const { evaluation: id } = await ok('admin', 'POST ladders', {
      ...seed,
      name,
      bots,
      budget: 4,
      rules: '# Rules',
    });
    await until(`ladders/${name}`, ({ status }) => status === 'resting');
    return ok('admin', `GET evaluations/${id}`);
  }

  for (const [kind, [route, request]] of Object.entries(requestsOf(8)))
    ended[kind] = await finish(await ok('ada', `POST ${route}`, { ...given(), ...request }));
  ended.closing = await finish(await closingOf(ended.tune));
  ended.list = await finish(await submitList(2));

  const [judge, judging] = requestsOf(8).judge;
  const game = { game: 'fruitbots' };
  const keyed = {
    judge: await finish(await ok('ada', `POST ${judge}`, { ...game, ...judging })),
    ladder: await playLadder('keyed', game),
  };
  const bots = ['bos', 'adas', 'admins'];
  const bos = await finish(await ok('bo', 'POST evaluations', { ...game, bots, matches: 6 }));

  for (const [kind, [route, request]] of Object.entries(requestsOf(LONG, SLOW_TEST))) {
    const started = await ok('ada', `POST ${route}`, { ...given(), ...request });
    if (kind === 'compare')
      await until(`evaluations/${started.id}/regressions`, ({ items }) => items.length > 0);
    open[kind] = await stopHalfway(started);
  }
  open.list = await stopHalfway(await submitList(20_000));
  const [tune, tuning] = requestsOf(8).tune;
  const slowClosing = { ...given(), ...tuning, test: SLOW_TEST, maxMatches: LONG };
  open.tuned = await finish(await ok('ada', `POST ${tune}`, slowClosing));
  open.closing = await stopHalfway(await closingOf(open.tuned));
  open.ladder = await playLadder('given', given());

  for (const { id } of [ended.tournament, open.tournament]) {
    await ok('ada', `POST matches/${id}-0-0-0/repeat`);
    await until(`matches/${id}-0-0-0/repeat`, ({ status }) => status === 'played');
  }
  await room.worker.stop();

  const query = (text) => readRows(place, text);
  const change = (text) => runSql(place, text);
  return { ...room, hashes, ended, open, keyed, bos, query, change };
}
