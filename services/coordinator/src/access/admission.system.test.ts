import { callerOf } from '#test/classroom.ts';
import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { beforeAll, describe, expect, it } from 'vitest';

const LIMIT = 5;
const tokens = { admin: 'the-admin', worker: 'the-worker' };
let server, call;

const from = (address) => ({ 'x-forwarded-for': address });

async function statusesOf(who, headers) {
  const calls = Array.from({ length: LIMIT + 1 }, () => call(who, 'GET me', undefined, headers));
  return (await Promise.all(calls)).map(({ status }) => status).sort();
}

beforeAll(async () => {
  const cwd = tempFolder();
  const made = await ludusJson('tokens create ada bo cy', { cwd });
  for (const { name, token } of made.tokens) tokens[name] = token;
  const env = {
    LUDUS_SANDBOX: 'none',
    LUDUS_ADMIN_TOKEN: tokens.admin,
    LUDUS_WORKER_TOKEN: tokens.worker,
    LUDUS_READING: 'token',
    LUDUS_PROXIES: '127.0.0.0/8',
    LUDUS_MEMBER_REQUESTS: String(LIMIT),
    LUDUS_VISITOR_REQUESTS: String(LIMIT),
  };
  server = await startService('serve --jobs 1', { cwd, env });
  call = callerOf(server, tokens);
});

it("starts no server without an admin's token on a store that has had members", async () => {
  const cwd = tempFolder({ 'ada.js': 'function make_move() { return PASS; }' });
  const refused = { status: 2, stderr: expect.stringContaining('needs LUDUS_ADMIN_TOKEN') };
  const [{ token }] = (await ludusJson('tokens create ada', { cwd })).tokens;
  expect(await ludus('serve --port 0', { cwd })).toMatchObject(refused);

  const env = { LUDUS_SANDBOX: 'none', LUDUS_ADMIN_TOKEN: 'any' };
  const { url, stop } = await startService('serve --jobs 1', { cwd, env });
  await ludusJson('bots add fruitbots ada.js', {
    cwd,
    env: { LUDUS_SERVER: url, LUDUS_TOKEN: token },
  });
  await stop();
  await ludusJson('tokens revoke ada', { cwd });
  expect(await ludus('serve --port 0', { cwd })).toMatchObject(refused);
});

describe('where reading needs a token', () => {
  it('tells a visitor nothing but that', async () => {
    const { paths } = await (await fetch(`${server.url}/api/openapi.json`)).json();
    const reads = Object.keys(paths).filter((path) => paths[path].get && !path.endsWith('/me'));
    for (const [index, path] of reads.entries()) {
      const route = `GET ${path.replace('/api/v1/', '').replace(/\{\w+\}/g, 'x')}`;
      const { status } = await call('nobody', route, undefined, from(`2001:db8:${index}::1`));
      expect([path, status]).toEqual([path, 401]);
    }
    expect((await call('nobody', 'GET me')).json).toMatchObject({ mayRead: false });
    expect((await call('cy', 'GET evaluations')).status).toBe(200);
    expect((await call('worker', 'GET cluster')).json.authorized).toBe(true);
  });
});

describe('the rate limit', () => {
  const within = new Array(LIMIT).fill(200);

  it('counts each member, and each address behind a proxy', async () => {
    expect(await statusesOf('nobody', from('192.0.2.1'))).toEqual([...within, 429]);
    for (const who of ['ada', 'bo'])
      expect(await statusesOf(who, from('192.0.2.1'))).toEqual([...within, 429]);
    expect(await statusesOf('nobody', from('192.0.2.2'))).toEqual([...within, 429]);

    // Only the last address is the proxy's word.
    const { headers, json } = await call(
      'nobody',
      'GET me',
      undefined,
      from('192.0.2.9, 192.0.2.2'),
    );
    expect(json).toMatchObject({ status: 429, detail: expect.stringContaining('LUDUS_VISITOR') });
    expect(Number(headers.get('retry-after'))).toBeGreaterThanOrEqual(1);
  });

  it('leaves out admins, workers, probes and pages', async () => {
    for (const who of ['admin', 'worker']) expect(await statusesOf(who)).toEqual([...within, 200]);
    await statusesOf('nobody');
    for (const path of ['healthz', 'readyz', 'metrics', 'account'])
      expect((await fetch(`${server.url}/${path}`)).status).toBe(200);
  });
});
