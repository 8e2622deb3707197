import { hasBrowser, openPage } from '#test/browser.ts';
import { ludus, startService } from '#test/command.ts';
import { LudusClient } from '@ludus/client';
import { readFileSync } from 'node:fs';
import { it } from 'vitest';

const CRASHES = 'let turn = 0; function make_move() { if (++turn === 2) throw "no"; return PASS; }';

it.runIf(hasBrowser)(
  'leads from a count to its matches, and shows the cluster',
  async (context) => {
    const { expect } = context;
    const { url } = await startService('serve --jobs 1');
    const api = new LudusClient(url);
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
