// The web app from end to end, as a user walks it.

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, it } from 'vitest';
import { hasBrowser, openPage } from './browser.ts';
import { ludus, ludusJson, startService } from './command.ts';
import { tempFolder } from './files.ts';

const WANDERS = `function make_move() {
  trace('at ' + get_my_x());
  if (get_board()[get_my_x()][get_my_y()] > 0) return TAKE;
  return [NORTH, EAST, SOUTH, WEST][Math.floor(Math.random() * 4)];
}`;
const WEST = 'function make_move() { return get_board()[get_my_x()][get_my_y()] ? TAKE : WEST; }';

const MARKUP = '</script><img src=x onerror=alert(1)>';
const ESCAPE = '\u001b]0;title\u0007';

describe.runIf(hasBrowser)('the web app', () => {
  it('uploads two bots, compares them, and steps through a loss', async (context) => {
    const { expect } = context;
    const { url } = await startService('serve --jobs 1');
    const page = await openPage(context, url);
    await page.getByRole('link', { name: 'New evaluation' }).first().click();
    for (const [name, source] of Object.entries({ westward: WEST, wanderer: WANDERS })) {
      const file = { name: `${name}.js`, mimeType: 'text/javascript', buffer: Buffer.from(source) };
      await page.locator('input[type=file]').first().setInputFiles(file);
      await expect.poll(() => page.getByLabel('Candidate').inputValue()).toBe(`${name}@1`);
    }
    expect(await page.getByLabel('Baseline').inputValue()).toBe('westward@1');
    await page.getByRole('button', { name: 'Start' }).click();
    await page.getByText(/wanderer is stronger than westward/).waitFor();

    await page
      .getByRole('link', { name: /loss(es)? of westward/ })
      .first()
      .click();
    await page
      .getByRole('link', { name: /-0-\d+-\d$/ })
      .first()
      .click();
    const turn = page.getByRole('region', { name: 'This turn' });
    await turn.getByRole('heading', { name: 'Start' }).waitFor();
    for (const number of [1, 2]) {
      await page.keyboard.press('ArrowRight');
      await turn.getByRole('heading', { name: `Turn ${number}` }).waitFor();
      expect(await turn.innerText()).toMatch(/wanderer\s+[\d.]+ ms[^]*at \d/);
    }
    await page.getByRole('button', { name: 'Play', exact: true }).click();
    await expect.poll(() => page.getByLabel('Turn', { exact: true }).inputValue()).not.toBe('2');
  });

  it("keeps a bot's name, log and error as text in pages, files, the terminal and CSV", async (context) => {
    const { expect } = context;
    const text = JSON.stringify(`=1+1${MARKUP}${ESCAPE}`);
    const cwd = tempFolder({
      'odd/bot.js': `function make_move() { trace(${text}); throw ${text}; }`,
      'odd/bot.yaml': 'name: "+SUM(1)<img src=x onerror:alert(1)>"',
    });
    const run = await ludusJson('run fruitbots odd builtin:nearest --matches 2', { cwd });
    const { evaluation } = run;
    const name = run.standings[1].bot;
    const match = `${evaluation}-0-0-0`;
    const printed = async (command) => {
      const { status, stdout, stderr } = await ludus(command, { cwd });
      expect([status, (stdout + stderr).includes('\u001b')], stderr).toEqual([0, false]);
      return stdout;
    };
    for (const command of ['evaluations show', `replay ${match} --log`])
      expect(await printed(command)).toContain(MARKUP);
    const csv = await printed('matches --csv');
    expect([csv.includes(`'${name}`), /(^|,)"?[=+]/m.test(csv)]).toEqual([true, false]);

    await printed('report --html report.html');
    await printed(`replay ${match} --html replay.html`);
    const { url } = await startService('serve --jobs 1', { cwd });
    const fileUrl = (file) => pathToFileURL(path.join(cwd, file)).href;
    for (const address of [
      fileUrl('report.html'),
      `${fileUrl('replay.html')}?turn=1`,
      `${url}/evaluations/${evaluation}`,
      `${url}/bots/fruitbots?${new URLSearchParams({ name })}`,
      `${url}/matches/${match}?turn=1`,
    ]) {
      const page = await openPage(context, address);
      await page.getByText(MARKUP).first().waitFor();
      expect(await page.locator('body').innerText()).toContain(name);
      expect(await page.locator('img[src=x]').count()).toBe(0);
    }
    expect(readFileSync(path.join(cwd, 'report.html'), 'utf8')).not.toContain(MARKUP);
  });
});
