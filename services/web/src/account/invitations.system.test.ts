import { hasBrowser, openPage, press, signedIn } from '#test/browser.ts';
import { callerOf } from '#test/classroom.ts';
import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { beforeAll, expect, it } from 'vitest';

const VISITOR_REQUESTS = 60;
const NEXT_WEEK = new Date(Date.now() + 7 * 86_400_000).toISOString().slice(0, 10);
const tokens = { admin: 'the-admin' };
let server, call, env;

beforeAll(async () => {
  server = await startService('serve --jobs 1', {
    env: {
      LUDUS_SANDBOX: 'none',
      LUDUS_ADMIN_TOKEN: tokens.admin,
      LUDUS_READING: 'token',
      LUDUS_PROXIES: '127.0.0.0/8',
      LUDUS_VISITOR_REQUESTS: String(VISITOR_REQUESTS),
    },
  });
  call = callerOf(server, tokens);
  env = { LUDUS_SERVER: server.url, LUDUS_TOKEN: tokens.admin, TZ: 'Pacific/Auckland' };
  await call('admin', 'POST ladders', { name: 'club', game: 'fruitbots' });
});

it('makes, lists and revokes a link by the command, which admits members only', async () => {
  const create = `invitations create --ladder club --uses 2 --expires ${NEXT_WEEK}T18:00-05:00`;
  const { id, link, secret, expiresAt } = await ludusJson(create, { env });
  expect([link, expiresAt]).toEqual([`${server.url}/join#${secret}`, `${NEXT_WEEK}T23:00:00.000Z`]);

  const accept = (who, more) => call(who, 'POST invitations/accept', { secret, ...more });
  expect((await accept('nobody', { name: 'ada', role: 'admin' })).status).toBe(400);
  const { json, headers } = await accept('admin', { name: 'ada' });
  expect([json.ladder, headers.get('cache-control')]).toEqual(['club', 'no-store']);
  tokens.ada = json.token;
  expect((await accept('nobody', { name: 'ADA' })).status).toBe(409);

  const [mistaken, zoneless] = await Promise.all([
    ludus(`invitations revoke ${link}`, { env }),
    ludus(`invitations create --expires ${NEXT_WEEK}T18:00`, { env }),
    ludusJson(`invitations revoke ${id}`, { env }),
  ]);
  expect(mistaken).toMatchObject({ status: 2, stderr: expect.stringContaining("invitation's id") });
  expect(zoneless).toMatchObject({ status: 2, stderr: expect.stringContaining('with its zone') });
  expect((await accept('nobody', { name: 'bo' })).status).toBe(403);
  expect((await call('ada', 'GET me')).json).toMatchObject({ name: 'ada', role: 'member' });
  const { stdout } = await ludus('invitations', { env });
  expect(stdout).toMatch(new RegExp(`${id} +revoked +1 of 2 +${NEXT_WEEK} 23:00 +club[^]* ada`));
  expect(stdout + mistaken.stderr + JSON.stringify(server.output)).not.toContain(secret);
});

it("counts attempts against their address's limit, and leads to no deleted ladder", async () => {
  await call('admin', 'POST ladders', { name: 'gone', game: 'fruitbots' });
  const { secret } = (await call('admin', 'POST invitations', { ladder: 'gone' })).json;
  await call('admin', 'DELETE ladders/gone');
  const check = () =>
    call('nobody', 'POST invitations/check', { secret }, { 'x-forwarded-for': '192.0.2.1' });
  expect((await check()).json).toEqual({ ladder: null, expiresAt: expect.any(String) });
  const answers = await Promise.all(Array.from({ length: 2 * VISITOR_REQUESTS }, check));
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200, 429]));
});

it('neither makes nor accepts one on a server without an admin token', async () => {
  const cwd = tempFolder();
  const made = await ludusJson('invitations create --expires 60d', { cwd });
  expect(made.link).toBe(`/join#${made.secret}`);
  const open = await startService('serve --jobs 1', { cwd, env: { LUDUS_SANDBOX: 'none' } });
  for (const [route, body] of [
    ['POST invitations', {}],
    ['POST invitations/accept', { secret: made.secret, name: 'ada' }],
  ]) {
    const { status, json } = await callerOf(open, {})('nobody', route, body);
    expect([status, json.detail]).toEqual([409, expect.stringContaining('LUDUS_ADMIN_TOKEN')]);
  }
});

it.runIf(hasBrowser)('leads a newcomer from the link to the ladder', async (context) => {
  const { expect } = context;
  await call('admin', 'POST tokens', { names: ['Cy'] });
  const asAdmin = { ...signedIn(server.url, tokens.admin), timezoneId: 'Asia/Tokyo' };
  const admin = await openPage(context, `${server.url}/account`, asAdmin);
  await admin.getByLabel('Expires').fill(`${NEXT_WEEK}T18:00`);
  await admin.getByLabel('Leads to').selectOption('club');
  await press(admin, 'Make a link');
  const link = await admin.getByText('/join#').innerText();

  const page = await openPage(context, link, { timezoneId: 'Asia/Kolkata' });
  await page.getByText('14:30 GMT+5:30').waitFor();
  const sent = [];
  page.on('request', (request) => sent.push(request.url(), request.headers()));
  await page.getByLabel('Your name').fill('cy');
  await press(page, 'Join');
  await page.getByText('is taken').waitFor();
  await page.getByLabel('Your name').fill('<b>Cy</b>');
  await press(page, 'Join');
  tokens.cy = await page.getByText(/^ludus_\w+$/).innerText();
  expect((await call('cy', 'GET me')).json).toMatchObject({ name: '<b>Cy</b>', role: 'member' });
  await page.getByRole('link', { name: 'Continue' }).click();
  await page.getByRole('heading', { name: 'club' }).waitFor();
  await page.goBack();
  await page.getByText('already signed in as <b>Cy</b>').waitFor();
  expect(JSON.stringify(sent)).not.toContain(link.split('#')[1]);

  await admin.reload();
  const row = admin.getByRole('row').filter({ hasText: '1 of 100' });
  await row.getByText('1 of 100').click();
  await row.getByText('<b>Cy</b>').waitFor();
  await press(row, 'Revoke');
  await press(admin.getByRole('dialog'), 'Revoke');
  await row.getByText('revoked').waitFor();
  await page.reload();
  await page.getByText('This invitation has been revoked').waitFor();
});

it.runIf(hasBrowser)(
  "signs a member in from a link's page, and sends no secret",
  async (context) => {
    const [{ token }] = (await call('admin', 'POST tokens', { names: ['Di'] })).json.tokens;
    const { secret } = (await call('admin', 'POST invitations', {})).json;
    const page = await openPage(context, `${server.url}/join#${secret}`);
    await page.getByRole('link', { name: 'Sign in' }).click();
    await page.getByLabel('Token').fill(token);
    context.expect(page.url()).not.toContain(secret);
    await press(page, 'Sign in');
    await page.getByText('Your bots').waitFor();
    context.expect(new URL(page.url()).pathname).toBe('/account');
  },
);
