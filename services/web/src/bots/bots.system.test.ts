import { hasBrowser, openPage } from '#test/browser.ts';
import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import path from 'node:path';
import { it } from 'vitest';

const NAME = '<i>rocket';
const CRASHES = 'function make_move() { throw new Error("<b>out of fuel"); }';

it.runIf(hasBrowser)(
  'uploads a bot, shows what is wrong with it, and deletes it',
  async (context) => {
    const { expect } = context;
    const { url } = await startService('serve --jobs 1');
    const page = await openPage(context, `${url}/bots`);
    // From the start, since Playwright begins to catch choosers only a moment after it is asked to.
    page.on('filechooser', () => undefined);
    const press = (name) => page.getByRole('button', { name, exact: true }).click();

    const zone = page.getByRole('group', { name: 'Upload a bot' });
    await page.getByLabel('Name of the bot').fill(NAME);
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['var make_move = 1;'], 'bot.js'));
      return transfer;
    });
    await zone.dispatchEvent('drop', { dataTransfer });
    await press('fruitbots');
    expect(await page.getByRole('region', { name: 'Build output' }).innerText()).toContain(
      'it defines no function make_move',
    );

    const litter = { 'team/.git/HEAD': 'x', 'team/env/pyvenv.cfg': '', 'team/env/a.js': '' };
    const cwd = tempFolder({ 'team/bot.js': CRASHES, ...litter });
    await zone.getByRole('button', { name: 'Choose a folder' }).focus();
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.keyboard.press('Enter'),
    ]);
    await chooser.setFiles(path.join(cwd, 'team'));
    await page.getByRole('region', { name: 'Version 2' }).getByText('builds').waitFor();

    // The command finds the page's upload and its download to be the same version as the folder.
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      press('Download the source'),
    ]);
    await download.saveAs(path.join(cwd, 'saved.tar.gz'));
    const command = `run fruitbots ${NAME}=saved.tar.gz builtin:nearest --matches 2 --server ${url}`;
    await ludusJson(`bots add fruitbots ${NAME}=team --server ${url}`, { cwd });
    const { evaluation } = await ludusJson(command, { cwd });
    await page.reload();
    const faults = page.getByRole('region', { name: 'Faults' });
    const crashes = faults.getByRole('link', { name: `2 by v2 in ${evaluation}` });
    expect(await crashes.getAttribute('href')).toMatch(/\/matches\?bot=%3Ci%3Erocket&fault=crash$/);
    expect(await faults.innerText()).toContain('<b>out of fuel');
    await page.getByRole('link', { name: `2 losses of ${NAME} against nearest` }).waitFor();

    await page.getByRole('link', { name: 'Compare' }).click();
    expect(await page.getByLabel('Candidate').inputValue()).toBe(`${NAME}@2`);
    const other = { name: 'other.js', mimeType: 'text/javascript', buffer: Buffer.from(CRASHES) };
    await page.locator('input[type=file]').first().setInputFiles(other);
    await expect.poll(() => page.getByLabel('Candidate').inputValue()).toBe('other@1');
    expect((await ludus(`bots delete fruitbots other --server ${url}`)).stdout).toBe(
      'Deleted and erased other, with 1 version\n',
    );

    await page.goBack();
    await press('Delete');
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await page.getByText('No bot has been uploaded yet').waitFor();
  },
);
