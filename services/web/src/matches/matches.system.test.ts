import { hasBrowser, openPage } from '#test/browser.ts';
import { ludus, startService } from '#test/command.ts';
import { LudusClient } from '@ludus/client';
import { readFileSync } from 'node:fs';
import { beforeAll, it } from 'vitest';

const CRASHES = 'let turn = 0; function make_move() { if (++turn === 2) throw "no"; return PASS; }';

let url, api;
beforeAll(async () => {
  if (!hasBrowser) return;
  ({ url } = await startService('serve --jobs 1'));
  api = new LudusClient(url);
});

it.runIf(hasBrowser)(
  'leads from a count to its matches, and shows the cluster',
  async (context) => {
    const { expect } = context;
    const [game, bot] = ['fruitbots', '<i>&100%'];
    const files = [{ path: 'bot.js', bytes: Buffer.from(CRASHES) }];
    await api.uploadBot({ game, files, settings: { name: bot } });
    const { id } = await api.submit({ game, bots: [bot, 'builtin:random'], matches: 54, seed: 1 });

    const page = await openPage(context, `${url}/evaluations/${id}`);
    await page.getByRole('link', { name: '54 crash' }).click();
    await page.getByText('The first 50 matches').waitFor();
    await page.getByRole('button', { name: 'Show more' }).click();
    await page.getByText('54 matches').waitFor();
    expect(await page.getByLabel('Bot', { exact: true }).inputValue()).toBe(bot);
    const first = page.getByRole('link', { name: `${id}-0-0-0` });
    expect(await first.getAttribute('href')).toBe(`/matches/${id}-0-0-0?turn=2`);

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Download CSV' }).click(),
    ]);
    const filter = ['--bot', bot, '--fault', 'crash', '--result', 'loss'];
    const { stdout } = await ludus(['matches', id, '--server', url, '--csv', ...filter]);
    expect(stdout.trim().split('\n')).toHaveLength(55);
    expect(readFileSync(await download.path(), 'utf8')).toBe(stdout);

    await page.getByLabel('Result', { exact: true }).selectOption('win');
    await page.getByText('No match fits these filters').waitFor();
    expect(new URL(page.url()).searchParams.get('result')).toBe('win');

    await page.getByRole('link', { name: 'Cluster' }).click();
    await page.getByRole('table', { name: 'Workers' }).getByText('0 of 1').waitFor();
    await page.getByRole('img', { name: /Matches per second .* at most (?!0$)/ }).waitFor();
  },
);

async function openMatches(context, request) {
  const { id } = await api.submit({ ...request, seed: 1 });
  await context.expect.poll(async () => (await api.getProgress(id)).status).toBe('finished');
  const page = await openPage(context, `${url}/evaluations/${id}/matches`);
  const choose = (field, label) => page.getByLabel(field, { exact: true }).selectOption({ label });
  return { page, choose, matches: (await api.listMatches(id, {})).items };
}

it.runIf(hasBrowser)('says whose faults it keeps', async (context) => {
  const files = [{ path: 'bot.js', bytes: Buffer.from(CRASHES) }];
  await api.uploadBot({ game: 'fruitbots', files, settings: { name: 'frail' } });
  const bots = ['frail', 'builtin:random'];
  const { page, choose } = await openMatches(context, { game: 'fruitbots', bots, matches: 2 });
  await choose('Bot', 'random');
  await choose('Fault', 'random had a fault');
  await page.getByText('No match fits these filters').waitFor();
  await choose('Fault', 'Any bot had a fault');
  await page.getByText('2 matches in which random played, and any bot had a fault.').waitFor();
});

it.runIf(hasBrowser)(
  'says what a loss is among four seats, and gives every rank',
  async (context) => {
    const { expect } = context;
    const bots = ['ada', 'bob'].map((name) => ({ name, bot: 'builtin:random' }));
    const request = { game: 'uno', bots, seats: 4, matches: 8 };
    const { page, choose, matches } = await openMatches(context, request);
    const ranksOf = ({ seats }, name) =>
      seats.flatMap(({ bot, rank }) => (bot === name ? rank : [])).sort();
    const lost = matches.filter((match) => ranksOf(match, 'ada').at(-1) > ranksOf(match, 'bob')[0]);
    // With two seats, it can be first and still below the other bot.
    expect(lost.map((match) => ranksOf(match, 'ada')[0])).toContain(1);
    await choose('Bot', 'ada');
    await choose('Result', 'Ranked below another bot');
    await page.getByText(`${lost.length} matches in which ada ranked below another bot`).waitFor();
    expect(await page.locator('td[data-head=Result]').allInnerTexts()).toEqual(
      lost.map((match) => `ranks ${ranksOf(match, 'ada').join(', ')} of 4`),
    );
  },
);
