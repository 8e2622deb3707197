import { hasBrowser, openPage, press } from '#test/browser.ts';
import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { EXAMPLE, exampleWith } from '#test/own-games.ts';
import { once } from 'node:events';
import { createServer } from 'node:http';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, it } from 'vitest';

const LAPTOP = { viewport: { width: 1280, height: 800 } };
const XMLNS = 'xmlns="http://www.w3.org/2000/svg"';
const ROCK = `${EXAMPLE}/bots/rock.js`;

/** Each part asks the listener for a path of its own. It is green all over, unless its script runs. */
const hostileSvg = (listener) => `<?xml-stylesheet href="${listener}/sheet"?>
  <svg ${XMLNS} viewBox="0 0 10 10" onload="fetch('${listener}/handler')">
    <style>@import "${listener}/import"; svg { background: url(${listener}/background) }</style>
    <style><![CDATA[ @font-face { font-family: a; src: url(${listener}/font) } ]]></style>
    <text font-family="a">a</text>
    <image href="${listener}/image" width="1" height="1"/>
    <use href="${listener}/use#a"/>
    <foreignObject width="1" height="1">
      <iframe xmlns="http://www.w3.org/1999/xhtml" src="${listener}/frame"/>
    </foreignObject>
    <a href="${listener}/link"><rect id="all" width="10" height="10" fill="#00ff00"/></a>
    <script>document.getElementById('all').setAttribute('fill', 'red'); fetch('${listener}/script')</script>
  </svg>`;

let url, cwd;
beforeAll(async () => {
  cwd = tempFolder();
  if (hasBrowser) ({ url } = await startService('serve --jobs 1', { cwd }));
});

async function play(words) {
  const { evaluation } = await ludusJson(`run ${words} --matches 1 --server ${url}`, { cwd });
  return `${evaluation}-0-0-0`;
}

/** The match in the app, and in a self-contained file. */
async function addressesOf({ expect }, id) {
  const { status, stderr } = await ludus(`replay ${id} --html ${id}.html`, { cwd });
  expect(status, stderr).toBe(0);
  return [`${url}/matches/${id}`, pathToFileURL(path.join(cwd, `${id}.html`)).href];
}

const pictureAt = (page, turn) => page.locator(`img[data-turn="${turn}"]`);

/** Every colour that the browser paints, as hexadecimal. */
const coloursIn = (picture) =>
  picture.evaluate(async (image) => {
    await image.decode();
    const canvas = new OffscreenCanvas(640, 440).getContext('2d');
    canvas.drawImage(image, 0, 0, 640, 440);
    const pixels = new DataView(canvas.getImageData(0, 0, 640, 440).data.buffer);
    const colours = new Set();
    for (let at = 0; at < pixels.byteLength; at += 4)
      if (pixels.getUint8(at + 3) === 255) colours.add(pixels.getUint32(at) >>> 8);
    return [...colours].map((colour) => colour.toString(16).padStart(6, '0'));
  });

describe.runIf(hasBrowser)("the picture of a user's game", () => {
  it("fits the first screen in the seats' colours, in light and in dark", async (context) => {
    const { expect } = context;
    const game = path.resolve('examples/light-cycles');
    const id = await play(`${game} builtin:hugger ${game}/bots/straight.js`);
    for (const address of await addressesOf(context, id)) {
      const page = await openPage(context, `${address}?turn=5`, LAPTOP);
      const colours = () => coloursIn(pictureAt(page, 5));
      const [light, dark] = [
        ['2f6fde', 'd9670d'],
        ['6ea3ff', 'ffa155'],
      ].map((seats) => expect.arrayContaining(seats));
      expect(await colours()).toEqual(light);
      const bottom = () => pictureAt(page, 5).evaluate((box) => box.getBoundingClientRect().bottom);
      await expect.poll(bottom).toBeLessThanOrEqual(LAPTOP.viewport.height);
      await page.emulateMedia({ colorScheme: 'dark' });
      await expect.poll(colours).toEqual(dark);
      if (!address.startsWith(url)) continue;
      await press(page, 'Switch between light and dark');
      await expect.poll(colours).toEqual(light);
    }
  });

  it('runs no script, follows no link and fetches nothing, even in a tab of its own', async (context) => {
    const { expect, onTestFinished } = context;
    const heard = [];
    const server = createServer((request, response) => {
      heard.push(request.url);
      if (request.url === '/bare') response.setHeader('content-type', 'image/svg+xml').end(svg);
      else response.end();
    }).listen(0, '127.0.0.1');
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    const listener = `http://127.0.0.1:${server.address().port}`;
    const svg = hostileSvg(listener);
    const id = await play(`${exampleWith(`drawSvg: () => ${JSON.stringify(svg)}`)} ${ROCK}`);

    let tab;
    for (const address of await addressesOf(context, id)) {
      const page = await openPage(context, address);
      const picture = pictureAt(page, 0);
      const colours = await coloursIn(picture);
      expect([colours.includes('00ff00'), colours.includes('ff0000')]).toEqual([true, false]);
      await picture.click();
      // This tab has no content policy, and so shows what the picture itself can do.
      const source = await picture.getAttribute('src');
      tab = await page.context().newPage();
      await tab.goto(source);
      await tab.mouse.click(640, 360);
      expect([page.url().startsWith(address), tab.url()]).toEqual([true, source]);
    }
    expect(heard).toEqual([]);

    // As a document, the same SVG does all of it.
    await tab.goto(`${listener}/bare`);
    await tab.mouse.click(640, 360);
    const paths = ['sheet', 'handler', 'import', 'font', 'image', 'use', 'frame', 'script', 'link'];
    await expect.poll(() => heard).toEqual(expect.arrayContaining(paths.map((each) => `/${each}`)));
  });

  it('gives way to the text, with the reason, in each position that it fails to draw', async (context) => {
    const { expect } = context;
    const game = exampleWith(`drawSvg({ played }, previous) {
      if (played === 0) throw new Error('no ink after ' + previous);
      if (played === 1) return;
      if (played === 2) return '<svg viewBox="0 0 1 1"/>';
      if (played === 3) return '<svg ${XMLNS}>' + ' '.repeat(500000) + '</svg>';
      if (played === 4) return '<svg ${XMLNS}>&#0;</svg>';
      while (played === 5);
      return '<svg ${XMLNS} width="9" height="90"><rect width="9" height="45" fill="#00000' + previous.played + '"/></svg>';
    }`);
    const page = await openPage(
      context,
      `${url}/matches/${await play(`${game} ${ROCK} --set rounds=6`)}`,
      LAPTOP,
    );
    for (const [turn, problem] of [
      'drawSvg threw Error: no ink after undefined',
      'drawSvg returned undefined, but it must return SVG as text',
      `<svg> needs ${XMLNS}`,
      'the limit is 500,000',
      'this browser cannot read it as XML',
      'drawSvg gave no answer in 5 seconds',
    ].entries()) {
      expect(await page.locator(`pre[data-turn="${turn}"]`).innerText()).toContain(`${turn} of 6`);
      expect(await page.getByRole('alert').innerText()).toContain(problem);
      await page.keyboard.press('ArrowRight');
    }
    expect(await coloursIn(pictureAt(page, 6))).toEqual(
      expect.arrayContaining(['000005', 'ffffff']),
    );
    expect(await page.getByRole('alert').count()).toBe(0);
  });
});
