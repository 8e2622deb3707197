import { tempFolder } from '#test/files.ts';
import { readQuotas } from '@ludus/contracts';
import { execFileSync } from 'node:child_process';
import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { readUploadForm } from './upload-form.ts';

async function uploadArchiveOf(files, fields = {}) {
  const payload = new FormData();
  for (const field of Object.entries({ game: 'connect4', ...fields })) payload.append(...field);
  const archive = execFileSync('tar', ['-czf', '-', '.'], { cwd: tempFolder(files) });
  payload.append('file', new Blob([archive]), 'team.tar.gz');
  const encoded = new Response(payload);
  const bytes = Buffer.from(await encoded.arrayBuffer());
  const form = {
    contentType: encoded.headers.get('content-type'),
    size: bytes.length,
    body: Readable.from([bytes]),
  };
  const upload = await readUploadForm(form, readQuotas({ LUDUS_MAX_BOT_MB: '1' }));
  return { settings: upload.settings, paths: upload.files.map(({ path }) => path) };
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
  await expect(uploadArchiveOf({ zeros: Buffer.alloc(2 ** 21) })).rejects.toThrow(
    /zeros.*at most 1 MB/,
  );
});
