import { freshPostgres, freshRedis, hasPostgres, hasRedis } from '#test/backends.ts';
import { hasBrowser, openPage, press, signedIn } from '#test/browser.ts';
import { callerOf } from '#test/classroom.ts';
import { startService } from '#test/command.ts';
import { describe, it } from 'vitest';

describe.runIf(hasBrowser && hasPostgres && hasRedis)("a contest's terms in the web app", () => {
  it('are not saved by closing the entries, or by keeping them open', async (context) => {
    const tokens = { admin: 'the-admin', worker: 'the-worker' };
    const env = {
      LUDUS_SANDBOX: 'none',
      LUDUS_REDIS_URL: await freshRedis(),
      LUDUS_DATABASE_URL: await freshPostgres(),
      LUDUS_ADMIN_TOKEN: tokens.admin,
      LUDUS_WORKER_TOKEN: tokens.worker,
    };
    const { url } = await startService('serve --jobs 0', { env });
    const call = callerOf({ url }, tokens);
    await call('admin', 'POST ladders', { name: 'cup', game: 'fruitbots', bots: [], entries: 1 });
    const page = await openPage(context, `${url}/ladders/cup`, signedIn(url, tokens.admin));
    await page.getByText('Deadline, entries and rules').click();
    await page.getByLabel('Entries for each member').fill('3');

    await press(page, 'Close the entries now');
    await press(page, 'Keep them open');
    await press(page, 'Close the entries now');
    await press(page.getByRole('dialog'), 'Close the entries now');
    await page.getByText('Entries closed on').waitFor();
    const { json } = await call('admin', 'GET ladders/cup');
    context.expect(json).toMatchObject({ closed: true, entries: 1 });
  });
});
