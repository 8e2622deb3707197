import { runSql } from '#test/backends.ts';
import { hasBrowser, openPage } from '#test/browser.ts';
import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { GAMES } from '@ludus/games';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, it } from 'vitest';

const EXAMPLE = path.resolve('examples/rock-paper-scissors');
const SHORT = { hive: 'maxPlies=20', poker: 'hands=3', 'poker-table': 'hands=3' };
const CHATTY = `let turn = 0;
  function make_move() { trace('said ' + ++turn + '.'.repeat(500)); return turn % 2 ? EAST : WEST; }`;

let url, cwd;
beforeAll(async () => {
  cwd = tempFolder({ 'chatty.js': CHATTY });
  if (hasBrowser) ({ url } = await startService('serve --jobs 1', { cwd }));
});

async function play(words) {
  const { evaluation } = await ludusJson(`run ${words} --matches 1 --server ${url}`, { cwd });
  return `${evaluation}-0-0-0`;
}

async function openFile(context, command) {
  const { status, stderr } = await ludus(`${command} --html page.html`, { cwd });
  context.expect(status, stderr).toBe(0);
  return openPage(context, pathToFileURL(path.join(cwd, 'page.html')).href);
}

/** Goes to the end by keyboard, where the position must look different. */
async function watch({ expect }, page, position) {
  await page.getByText(/^Turn 0 of [1-9]/).waitFor();
  const shown = page.locator(`.stage ${position}`).first();
  const start = await shown.innerHTML();
  await page.keyboard.press('ArrowRight');
  await page.getByRole('heading', { name: 'Turn 1', exact: true }).waitFor();
  await page.keyboard.press('End');
  await page.getByText(/^Turn (\S+) of \1$/).waitFor();
  await expect.poll(() => shown.innerHTML()).not.toBe(start);
}

describe.runIf(hasBrowser)('the replay viewer', () => {
  it.for(GAMES.map(({ rules }) => rules.name))('draws a match of %s', async (game, context) => {
    const set = SHORT[game] ? ` --set ${SHORT[game]}` : '';
    const id = await play(`${game} a=builtin:random b=builtin:random${set}`);
    const page = await openPage(context, `${url}/matches/${id}`);
    await watch(context, page, '> :not(pre, .notice)');
  });

  it("shows a user's game without a drawing as JSON, on a server and in a file", async (context) => {
    const game = tempFolder({
      'drawn.ts': readFileSync(path.join(EXAMPLE, 'game.ts'), 'utf8'),
      'game.ts': "import game from './drawn.ts'; export default { ...game, drawText: undefined };",
    });
    const id = await play(`${game} ${EXAMPLE}/bots/rock.js ${EXAMPLE}/bots/copycat.js`);
    const served = await openPage(context, `${url}/matches/${id}`);
    for (const page of [served, await openFile(context, `replay ${id}`)]) {
      await watch(context, page, 'pre');
      context
        .expect(JSON.parse(await page.getByLabel('Position').innerText()))
        .toBeTypeOf('object');
    }
  });

  it('opens at a linked turn, and plays again for logs that were dropped', async (context) => {
    const { expect } = context;
    const id = await play('fruitbots chatty.js builtin:random --log-kb 1');
    const logOf = (page) => page.getByLabel('Log', { exact: true }).innerText();
    const page = await openPage(context, `${url}/matches/${id}?turn=3`);
    await page.getByRole('button', { name: 'Play it again for the logs' }).click();
    expect(await logOf(page)).toMatch(/^said 3\./);
    await page.keyboard.press('ArrowLeft');
    await expect.poll(() => page.url()).toMatch(/turn=2$/);
    expect(await logOf(page)).toMatch(/^said 2\./);

    for (const place of ['', ` --server ${url}`]) {
      const file = await openFile(context, `replay ${id} --log${place}`);
      await file.getByRole('button', { name: 'Next turn' }).click();
      expect(await logOf(file)).toMatch(/^said 1\./);
    }
  });

  it('plays a match again whose replay was removed', async (context) => {
    const id = await play('fruitbots chatty.js builtin:nearest');
    await runSql({ dataFolder: path.join(cwd, '.ludus') }, "update replays set file = x''");
    context.expect((await ludus(`replay ${id} --log --server ${url}`)).stdout).toContain('said 1.');
    const served = await openPage(context, `${url}/matches/${id}`);
    for (const page of [served, await openFile(context, `replay ${id}`)]) {
      await page.getByText('Its moves and result are the same').waitFor();
      await watch(context, page, 'svg');
    }
  });
});
