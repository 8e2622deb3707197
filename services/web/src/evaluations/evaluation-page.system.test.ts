import { hasBrowser, openPage } from '#test/browser.ts';
import { startService } from '#test/command.ts';
import { LudusClient } from '@ludus/client';
import { beforeAll, describe, it } from 'vitest';

const PHONE = { viewport: { width: 390, height: 844 } };
const game = 'fruitbots';

let url, api;
beforeAll(async () => {
  if (!hasBrowser) return;
  ({ url } = await startService('serve --jobs 1'));
  api = new LudusClient(url);
});

async function upload(name, source, yaml = '') {
  const files = Object.entries({ 'bot.js': source, 'bot.yaml': `name: ${name}\n${yaml}` });
  await api.uploadBot({
    game,
    files: files.map(([path, text]) => ({ path, bytes: Buffer.from(text) })),
    settings: {},
  });
  return name;
}

describe.runIf(hasBrowser)("an evaluation's page", () => {
  it('follows a tuning through its closing comparison, with its warning and faults', async (context) => {
    const { expect } = context;
    const source = 'function make_move() { throw new Error("lost my way"); }';
    const bot = await upload('deaf', source, 'parameters: { greed: [1, 0, 2] }');
    const tuning = { game, bot, matches: 8, seed: 1 };
    // Bounds so close are not told apart while the test lasts.
    const endless = await api.tune({ ...tuning, test: { elo0: 0, elo1: 0.1 }, maxMatches: 1e6 });
    const page = await openPage(context, `${url}/evaluations/${endless.id}`);
    const status = () => page.locator('.page-head .badge').innerText();
    await page.getByRole('heading', { name: /^Against the starting values/ }).waitFor();
    expect(await status()).toBe('running');
    const { faults, comparison } = (await api.getEvaluation(endless.id)).summary.tuning;
    for (const [button, after] of [
      ['Cancel', 'cancelled'],
      ['Resume', 'running'],
      ['Cancel', 'cancelled'],
    ]) {
      await page.getByRole('button', { name: button, exact: true }).click();
      await expect.poll(status).toBe(after);
      expect((await api.getProgress(comparison)).status).toBe(after);
    }
    await page.getByText('no change of values made a difference. Does "deaf" read').waitFor();
    const card = page.getByRole('region', { name: `${faults} faults while tuning` });
    expect(await card.innerText()).toContain('lost my way');

    const short = await api.tune({ ...tuning, maxMatches: 4 });
    await page.goto(`${url}/evaluations/${short.id}`);
    await page.getByText('It is not known whether deaf-tuned is stronger than deaf').waitFor();
    expect(await status()).toBe('inconclusive');
  });

  it("gives a judging's wins of the games played, and every set of its options", async (context) => {
    const { expect } = context;
    // It is slow, so that the judging is far from over when it is cancelled.
    const opponent = await upload(
      'idle',
      'function make_move() { for (let i = 0; i < 1e6; i++) Math.sqrt(i); return PASS; }',
    );
    const { id } = await api.judge({
      game,
      bots: ['builtin:nearest'],
      against: [opponent],
      need: { wins: 600, games: 1000 },
      seed: 1,
      sets: ['small', 'medium'].map((size) => ({ label: `size=${size}`, options: { size } })),
    });
    const firstSeries = async () => (await api.listVerdicts(id, {})).items[0].series[0];
    await expect.poll(async () => (await firstSeries()).wins).toBeGreaterThan(0);
    await api.cancel(id);

    const page = await openPage(context, `${url}/evaluations/${id}`);
    const shown = await page.getByRole('link', { name: /^idle, size=small/ }).innerText();
    const [wins, played, unplayed] = shown.match(/\d+/g).map(Number);
    expect([wins, wins + unplayed]).toEqual([played, 1000]);
    await page.getByText('Conditions').click();
    expect(await page.locator('.conditions').innerText()).toMatch(/size = small[^]*size = medium/);
  });

  it('keeps every column of a table in sight on a phone', async (context) => {
    const { expect } = context;
    const bots = ['builtin:random', 'builtin:nearest'];
    const { id } = await api.submit({ game, bots, matches: 4, seed: 1 });
    await expect.poll(async () => (await api.getProgress(id)).status).toBe('finished');
    const page = await openPage(context, `${url}/evaluations/${id}`, PHONE);
    const cells = page.getByRole('table', { name: 'Standings' }).locator('td:not(:empty)');
    await cells.first().waitFor();
    const hidden = await cells.evaluateAll((all) =>
      all.flatMap((cell) => {
        const { width, right } = cell.getBoundingClientRect();
        return width > 0 && right <= innerWidth ? [] : cell.dataset.head;
      }),
    );
    expect([hidden, await cells.last().getAttribute('data-head')]).toEqual([[], 'Faults']);
  });
});
