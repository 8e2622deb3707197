import { hasBrowser, openPage } from '#test/browser.ts';
import { botForm, callerOf } from '#test/classroom.ts';
import { startService } from '#test/command.ts';
import { it } from 'vitest';

it.runIf(hasBrowser)(
  'says what a deleted bot waits for, and shows an admin whose mark it was',
  async (context) => {
    const { expect } = context;
    const tokens = { admin: 'the-admin' };
    const env = { LUDUS_ADMIN_TOKEN: tokens.admin };
    const server = await startService('serve --jobs 1', { env });
    const call = callerOf(server, tokens);
    tokens.ada = (await call('admin', 'POST tokens', { names: ['<b>Ada'] })).json.tokens[0].token;
    await call('ada', 'POST bots', botForm('adas', 'function make_move() { return PASS; }'));
    const request = { game: 'fruitbots', bots: ['adas'], against: ['builtin:random'] };
    const judging = { ...request, need: { wins: 1, games: 2 }, maxTimeMs: 1 };
    const { id } = (await call('admin', 'POST evaluations/judge', judging)).json;

    const page = await openPage(context, `${server.url}/account`);
    await page.getByLabel('Token').fill(tokens.admin);
    await page.getByRole('button', { name: 'Sign in', exact: true }).click();
    await page.getByRole('button', { name: 'Sign out' }).waitFor();
    await page.goto(`${server.url}/bots/fruitbots?name=adas`);
    await page.getByRole('button', { name: 'Delete' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    const notice = page.getByText('This bot is deleted');
    expect(await notice.innerText()).toContain(`no longer need it: ${id}.`);
    await page.reload();
    await notice.waitFor();
    expect(await page.getByRole('button', { name: 'Delete' }).count()).toBe(0);

    await call('admin', `POST evaluations/${id}/resume`, {});
    await expect
      .poll(async () => (await call('admin', 'GET bots/fruitbots/adas')).status)
      .toBe(404);
    await page.goto(`${server.url}/evaluations/${id}`);
    const row = page.getByRole('region', { name: 'Verdicts' }).getByRole('row').last();
    await expect.poll(() => row.innerText()).toMatch(/^deleted:1\s+<b>Ada\s+(pass|fail)/);
  },
);
