import { runSql } from '#test/backends.ts';
import { hasBrowser, openPage } from '#test/browser.ts';
import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { RULED_GAMES } from '#test/games.ts';
import { sandboxWorks } from '#test/processes.ts';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, it } from 'vitest';

const EXAMPLE = path.resolve('examples/rock-paper-scissors');
const LAPTOP = { viewport: { width: 1280, height: 800 } };
const SHORT = {
  chess: 'maxMoves=10',
  hive: 'maxPlies=20',
  poker: 'hands=3',
  'poker-table': 'hands=3',
};
const CHATTY = `let turn = 0;
  function make_move() { trace('said ' + ++turn + '.'.repeat(500)); return turn % 2 ? EAST : WEST; }`;
/** 600 KB in each of three turns, and in the fourth more than a repeat keeps. */
const LOUD = `let turn = 0;
  function make_move() {
    if (++turn < 5) trace('from ' + turn + ('\\n' + '.'.repeat(999)).repeat(turn < 4 ? 600 : 1100) + '\\nto ' + turn);
    return turn % 2 ? EAST : WEST;
  }`;

/** It takes no seed, and its second turn passes the size limit of a transcript. */
const UNSEEDED = {
  'echo/game.yaml': 'referee: brutaltester\nseats: 1\nseeded: false',
  'echo/referee': `#!/usr/bin/env perl
$| = 1; <STDIN>;
for ('<img src=x onerror=alert(1)>', '.' x 2 ** 20) {
  print "###Input 0\\n$_\\n###Output 0 2\\n"; <STDIN>; <STDIN>;
  print "###Error 0 heard you\\n";
}
print "###Score 0 42\\n###End 0\\n";`,
  solver:
    '#!/usr/bin/env perl\n$| = 1; while (<STDIN>) { warn "thinking\\n"; print "one\\ntwo\\n" }',
};

let url, cwd;
beforeAll(async () => {
  cwd = tempFolder({ 'chatty.js': CHATTY, 'loud.js': LOUD, ...UNSEEDED });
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

const logOf = (page) => page.getByLabel('Log', { exact: true }).textContent();
const turnOf = (page) => page.getByLabel('Turn', { exact: true }).inputValue();

/** How far the picture reaches below the first screen. */
const belowTheFold = (page) =>
  page.locator('.stage').evaluate((stage) => stage.getBoundingClientRect().bottom - innerHeight);

/** The round by the counter, and by the picture. */
async function roundsOf(page) {
  const text = await page.locator('.viewer').innerText();
  return [/Round (\d+) of/, /Hand (\d+) of|Round (\d+):/].map((pattern) =>
    Number(pattern.exec(text).findLast(Boolean)),
  );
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
  it('shows a transcript as text up to its limit, and repeats no unseeded match', async (context) => {
    const { expect, skip } = context;
    skip(!(await sandboxWorks({ LUDUS_SANDBOX: 'bubblewrap' })));
    const id = await play('./echo ./solver');
    const page = await openPage(context, `${url}/matches/${id}?turn=1`);
    const textOf = (label) => page.getByLabel(label, { exact: true }).innerText();
    expect(await textOf('Input')).toBe('<img src=x onerror=alert(1)>\n');
    expect(await textOf('Answer')).toBe('one\ntwo');
    expect(await textOf("The referee's summary")).toContain('heard you');
    expect(await textOf('This turn')).toMatch(/ms of [\d,]+ ms[^]*thinking/);
    expect(await textOf('Players')).toMatch(/score\s+42/);
    await page.keyboard.press('End');
    await page.getByText('limit of 1,048,576 characters in turn 2').waitFor();
    expect(await textOf('This turn')).toContain('(not kept)');

    const refusal = expect.stringContaining('its referee takes no seed');
    const repeat = await fetch(`${url}/api/v1/matches/${id}/repeat`, { method: 'POST' });
    expect([repeat.status, await repeat.text()]).toEqual([409, refusal]);
    const verified = await ludus(`replay ${id} --verify`, { cwd });
    expect(verified).toMatchObject({ status: 2, stderr: refusal });
  });

  it.for(RULED_GAMES.map(({ rules }) => rules.name))(
    'draws a match of %s',
    async (game, context) => {
      const set = SHORT[game] ? ` --set ${SHORT[game]}` : '';
      const id = await play(`${game} a=builtin:random b=builtin:random${set}`);
      const page = await openPage(context, `${url}/matches/${id}`, LAPTOP);
      await watch(context, page, '> :not(pre, .notice)');
      await context.expect.poll(() => belowTheFold(page)).toBeLessThanOrEqual(0);
    },
  );

  it.for(['poker-table --set hands=1', 'uno'])(
    'fits nine seats on a screen, and cuts none of their names: %s',
    async (game, context) => {
      const bots = [...'123456789'].map((each) => `a-rather-long-name-${each}=builtin:random`);
      const id = await play(`${game} --seats 9 ${bots.join(' ')}`);
      const page = await openPage(context, `${url}/matches/${id}`, LAPTOP);
      const names = page.locator('.players .name, .stage bdi');
      await context.expect.poll(() => names.count()).toBe(18);
      const isCut = (name) =>
        name.scrollWidth > name.clientWidth || name.scrollHeight > name.clientHeight;
      for (const name of await names.all()) context.expect(await name.evaluate(isCut)).toBe(false);
      await context.expect.poll(() => belowTheFold(page)).toBeLessThanOrEqual(0);
    },
  );

  it.for([
    ['criss-cross a=builtin:pathfinder b=builtin:starter --seed 1', false],
    ['poker-table a=builtin:caller b=builtin:caller --set stack=12 --seed 1', true],
  ])('counts the round on show, and shows every one: %s', async ([words, hasUnplayed], context) => {
    const { expect } = context;
    const page = await openPage(context, `${url}/matches/${await play(words)}`);
    const last = Number(/\d+$/.exec(await page.getByText(/^Round 1 of/).innerText()));
    const links = [];
    for (let round = 2; round <= last; round++) {
      await page.keyboard.press(']');
      expect(await roundsOf(page)).toEqual([round, round]);
      if (await page.getByText('decided without a move').isVisible())
        links.push([round, await page.locator('.copyable code').first().innerText()]);
      await page.keyboard.press('ArrowLeft');
      expect(await roundsOf(page)).toEqual([round - 1, round - 1]);
      await page.keyboard.press('ArrowRight');
    }
    await page.keyboard.press('End');
    expect([await roundsOf(page), links.length > 0]).toEqual([[last, last], hasUnplayed]);
    for (const [round, link] of links.slice(0, 1)) {
      await page.goto(link);
      await page.getByText('decided without a move').waitFor();
      expect(await roundsOf(page)).toEqual([round, round]);
    }
  });

  it('keeps its keys after a click, and leaves Space to a button that Tab has reached', async (context) => {
    const { expect } = context;
    const page = await openPage(
      context,
      `${url}/matches/${await play('fruitbots chatty.js builtin:random')}`,
    );
    const speed = page.getByLabel('Speed');
    await speed.click();
    await page.keyboard.press('Escape');
    const before = await speed.inputValue();
    await page.keyboard.press('ArrowRight');
    expect([await turnOf(page), await speed.inputValue()]).toEqual(['1', before]);

    await page.getByRole('button', { name: 'Start', exact: true }).click();
    await page.keyboard.press('Space');
    await expect.poll(() => turnOf(page)).not.toBe('0');
    await page.getByRole('button', { name: 'Start', exact: true }).click();
    for (let times = 0; times < 3; times++) await page.keyboard.press('Tab');
    await page.keyboard.press('Space');
    expect([await turnOf(page), await page.getByRole('button', { name: 'Pause' }).count()]).toEqual(
      ['1', 0],
    );
  });

  it("shows the other positions and moves when a user's game fails to show one", async (context) => {
    const { expect } = context;
    const game = tempFolder({
      'drawn.ts': readFileSync(path.join(EXAMPLE, 'game.ts'), 'utf8'),
      'game.ts': `import game from './drawn.ts';
        export default {
          ...game,
          describeAction(hand) { if (hand === 'rock') throw new Error('no words'); return 'shows ' + hand; },
          drawText(state) {
            if (state.played === 1) throw new Error('no ink');
            while (state.played === 2);
            return game.drawText(state);
          },
        };`,
      'paper.js': "function act() { return 'paper'; }",
    });
    const id = await play(`${game}/game.ts ${EXAMPLE}/bots/rock.js ${game}/paper.js`);
    const page = await openPage(context, `${url}/matches/${id}`);
    await page.getByText(/shown as JSON: describeAction threw .*no words/).waitFor();
    for (const [turn, position, problem] of [
      [1, '"played": 1', 'no ink'],
      [2, '"played": 2', 'no answer in 5 seconds'],
      [3, '3 of 3 rounds played'],
    ]) {
      await page.keyboard.press('ArrowRight');
      expect(await page.locator(`pre[data-turn="${turn}"]`).innerText()).toContain(position);
      expect(await page.getByRole('alert').allInnerTexts()).toEqual(
        problem ? [expect.stringContaining(problem)] : [],
      );
    }
    expect(await page.getByRole('region', { name: 'This turn' }).innerText()).toMatch(
      /ms\s+rock[^]*shows paper/,
    );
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

  it('recovers the logs of the turn on show, opens them at their end, and says which are cut', async (context) => {
    const { expect } = context;
    const id = await play('fruitbots loud.js builtin:random');
    const page = await openPage(context, `${url}/matches/${id}?turn=3`);
    const recover = page.getByRole('button', { name: 'Play it again for the logs' });
    await recover.click();
    expect(await logOf(page)).toMatch(/^from 3\n[^]*to 3\n$/);
    expect(await page.getByText('This log was cut').count()).toBe(0);

    const log = page.getByLabel('Log', { exact: true });
    const scrolled = () =>
      log.evaluate((box) => Math.round(box.scrollTop / (box.scrollHeight - box.clientHeight)));
    expect(await scrolled()).toBe(1);
    await log.click();
    for (const [key, share] of [
      ['Home', 0],
      ['End', 1],
    ]) {
      await page.keyboard.press(key);
      expect([await scrolled(), await turnOf(page)]).toEqual([share, '3']);
    }

    await page.keyboard.press('ArrowRight');
    await page.getByText('This log was cut').waitFor();
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.press('ArrowLeft');
    await expect.poll(() => page.url()).toMatch(/turn=2$/);
    await recover.click();
    expect(await logOf(page)).toMatch(/^from 2\n/);
  });

  it('recovers a log of several MB for a file, and says in a terminal that it is cut', async (context) => {
    const { expect } = context;
    const id = await play('fruitbots loud.js builtin:random');
    expect((await ludus(`replay ${id} --log`, { cwd })).stderr).toContain(
      'the logs of 5 turns, from 0 to 4, are cut or missing',
    );
    for (const place of ['', ` --server ${url}`]) {
      const { stderr } = await ludus(`replay ${id} --log --html loud.html${place}`, { cwd });
      expect(stderr).toContain('the logs of turn 4 are cut or missing');
      const page = await openPage(context, `${pathToFileURL(path.join(cwd, 'loud.html'))}?turn=3`);
      expect(await logOf(page)).toMatch(/^from 3\n/);
      await page.keyboard.press('ArrowRight');
      await page.getByText('This log was cut').waitFor();
      expect((await logOf(page)).length).toBeGreaterThan(1e6);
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
