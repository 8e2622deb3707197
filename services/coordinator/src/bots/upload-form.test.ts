import { tempFolder } from '#test/files.ts';
import multipart from '@fastify/multipart';
import { readQuotas } from '@ludus/contracts';
import Fastify from 'fastify';
import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { readUploadForm } from './upload-form.ts';

async function uploadArchiveOf(files, fields = {}) {
  const server = Fastify().register(multipart, { preservePath: true });
  server.post('/', async (request) => {
    const upload = await readUploadForm(request, readQuotas({ LUDUS_MAX_BOT_MB: '1' }));
    return { settings: upload.settings, paths: upload.files.map(({ path }) => path) };
  });
  const payload = new FormData();
  for (const field of Object.entries({ game: 'connect4', ...fields })) payload.append(...field);
  const archive = execFileSync('tar', ['-czf', '-', '.'], { cwd: tempFolder(files) });
  payload.append('file', new Blob([archive]), 'team.tar.gz');
  return (await server.inject({ method: 'POST', url: '/', payload })).json();
}

it('unpacks an uploaded archive, which names the bot unless its bot.yaml does', async () => {
  expect(await uploadArchiveOf({ 'work/a.py': '' }, { language: 'py' })).toEqual({
    settings: { name: 'team', language: 'python' },
    paths: ['a.py'],
  });
  const named = await uploadArchiveOf({ 'work/a.py': '', 'work/bot.yaml': 'name: ann' });
  expect(named.settings).toEqual({ name: 'ann' });
});

it("holds an uploaded archive's contents to the server's own quota", async () => {
  const { message } = await uploadArchiveOf({ zeros: Buffer.alloc(2 ** 21) });
  expect(message).toMatch(/zeros.*at most 1 MB/);
});
