import which from 'which';

/** The first takes the least CPU time. */
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

/** The machine's own, if it has one. */
export const findChromium = () =>
  NAMES.flatMap((name) => which.sync(name, { nothrow: true }) ?? [])[0];
