// Drives the machine's own Chromium. Playwright downloads none.

import { chromium } from 'playwright-core';
import { inject } from 'vitest';
import { afterEachFile } from './clean-ups.ts';

export const hasBrowser = inject('chromium') !== undefined;

let launching;
afterEachFile(async () => {
  const launched = launching;
  launching = undefined;
  await (await launched)?.close();
});

/** As if the user had signed in on an earlier visit. For `openPage`'s options. */
export const signedIn = (url, token) => ({
  storageState: {
    origins: [{ origin: url, localStorage: [{ name: 'ludus-token', value: token }] }],
  },
});

/** A headless page is always in focus, so it is told as a browser would tell it. */
export const returnTo = (page) => page.evaluate("dispatchEvent(new Event('focus'))");

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

/** A page for one test, which fails if the page throws, breaks its content policy or asks another site for anything. */
export async function openPage({ expect, onTestFinished }, url, options = {}) {
  const browser = await (launching ??= chromium.launch({ executablePath: inject('chromium') }));
  const context = await browser.newContext(options);
  const page = await context.newPage();
  page.setDefaultTimeout(90_000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => problems.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()),
  );
  page.on('request', (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol.startsWith('http') && origin !== new URL(url).origin) problems.push(request.url());
  });
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  return page;
}
