import { hasBrowser, openPage } from '#test/browser.ts';
import { startService } from '#test/command.ts';
import { it } from 'vitest';

const BOT = { name: 'idle.js', mimeType: 'text/javascript' };

it.runIf(hasBrowser)(
  'creates a ladder, on which a bot joins, is rated and retires',
  async (context) => {
    const { expect } = context;
    const { url } = await startService('serve --jobs 1');
    const page = await openPage(context, `${url}/ladders`);
    const press = (name) => page.getByRole('button', { name, exact: true }).click();

    await press('New ladder');
    await page.getByLabel('Name', { exact: true }).fill('Club');
    await page.getByLabel('Game', { exact: true }).selectOption('fruitbots');
    await page.getByLabel('Start with the built-in bots').uncheck();
    await page.getByText('Settings').click();
    await page.getByLabel('Budget').fill('4');
    await press('Create');

    await page.getByLabel('Or a bot that is here already').selectOption('builtin:nearest');
    await press('Join');
    const rowOf = (bot) =>
      page.getByRole('table', { name: 'Leaderboard' }).locator('tr', { hasText: bot });
    await rowOf('builtin:nearest').waitFor();
    await page.getByLabel('Name of the bot').fill('<i>idle');
    const buffer = Buffer.from('function make_move() { return PASS; }');
    await page
      .locator('input[type=file]')
      .first()
      .setInputFiles({ ...BOT, buffer });

    const own = rowOf('<i>idle@1');
    const losses = own.getByRole('link', { name: '4 losses' });
    expect(await losses.getAttribute('href')).toMatch(
      /\/matches\?bot=%3Ci%3Eidle%401&result=loss$/,
    );
    expect(await own.innerText()).toMatch(
      /^2\s+<i>idle@1\s+−\d+\?\s+at most [+−]\d+\s.*budget of 4 matches/s,
    );
    expect(await rowOf('builtin:nearest').innerText()).toMatch(/at least [+−]\d+\s+[\d.]+%\?/);
    await page.getByRole('img', { name: 'How the Elo of <i>idle, builtin:nearest' }).waitFor();
    await page.getByRole('link', { name: 'builtin:nearest against <i>idle@1: 4 won' }).waitFor();

    await press('Retire <i>idle@1');
    await page.getByLabel('Show 1 version that left').check();
    await press('Rejoin <i>idle@1');
    await own.getByRole('button', { name: 'Retire' }).waitFor();
    expect(await losses.count()).toBe(1);

    // Its matches are an evaluation's, which goes only with the ladder.
    const { evaluation } = await (await fetch(`${url}/api/v1/ladders/club`)).json();
    const refusal = await fetch(`${url}/api/v1/evaluations/${evaluation}`, { method: 'DELETE' });
    expect([refusal.status, await refusal.text()]).toEqual([
      409,
      expect.stringContaining('/ladders/club'),
    ]);
    await page.goto(url);
    await page.getByRole('row', { name: /^club .* resting/ }).waitFor();
    await page.goto(`${url}/evaluations/${evaluation}`);
    const toLadder = page.getByRole('link', { name: 'Go to the ladder club' });
    await toLadder.waitFor();
    expect(await page.getByRole('button', { name: 'Delete' }).count()).toBe(0);
    await toLadder.click();
    await losses.waitFor();
  },
);
