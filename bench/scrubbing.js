// How long the replay viewer takes to draw a turn of a long Filler match that is dragged back and forth.

import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { findChromium } from '../test/chromium.ts';
import { ludus, withFolder } from './command.js';
import { verdict, whole } from './report.js';

const LEAST_TURNS = 2000;
const JUMPS = 200;
/** A longer wait is seen as a pause. */
const MAX_MS = 100;

/** Runs in the page. Each time lasts until the frame that shows the turn has been drawn. */
async function timeJumps(jumps) {
  const { document, requestAnimationFrame, HTMLInputElement } = globalThis;
  const slider = document.querySelector('input[type=range]');
  // React overlooks a value that is set in the usual way.
  const { set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
  const times = [];
  for (let jump = 1; jump <= jumps; jump++) {
    const turn = (jump * 811) % Number(slider.max);
    const startedAt = performance.now();
    set.call(slider, turn);
    slider.dispatchEvent(new Event('input', { bubbles: true }));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - startedAt);
    if (!document.body.innerText.includes(`Turn ${turn.toLocaleString('en')} of`))
      throw new Error(`turn ${turn} was not drawn`);
  }
  return times.sort((one, other) => one - other);
}

export const measureScrubbing = () => withFolder(measureIn);

async function measureIn(folder) {
  console.log('\nScrubbing through a Filler replay on the largest map');
  const executablePath = findChromium();
  if (!executablePath) return console.log('  Chromium is not installed here, so it is left out');
  const [data, file] = [['--data', folder], path.join(folder, 'replay.html')];
  const browser = await chromium.launch({ executablePath });
  try {
    const bots = ['a=builtin:centre', 'b=builtin:centre'];
    await ludus('run', 'filler', ...bots, '--set', 'map=map02', '--matches', 8, ...data);
    const { matches } = JSON.parse((await ludus('matches', '--json', ...data)).stdout);
    const { id, turns } = matches.reduce((one, other) => (other.turns > one.turns ? other : one));
    if (turns < LEAST_TURNS) throw new Error(`the longest match has only ${turns} turns`);
    await ludus('replay', id, '--html', file, ...data);

    const page = await browser.newPage();
    await page.goto(pathToFileURL(file).href);
    await page.getByLabel('Turn', { exact: true }).waitFor();
    const times = await page.evaluate(timeJumps, JUMPS);
    console.log(
      `  ${whole(turns)} turns, ${JUMPS} jumps: median ${whole(times[JUMPS / 2])} ms, slowest ${whole(times.at(-1))}; under ${MAX_MS} ms: ${verdict(times.at(-1) < MAX_MS)}`,
    );
  } finally {
    await browser.close();
  }
}
