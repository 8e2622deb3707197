import { InputError } from '@ludus/contracts';
import { count } from '@ludus/format';
import { Zip, ZipDeflate } from 'fflate';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { JudgingReport } from './documents.ts';
import type { feedbackFolders } from './feedback-files.ts';

/** fflate does not write Zip64, so it would wrap these counts round. */
const ZIP_LIMITS = { files: 0xffff, bytes: 0xffff_ffff };
/** Of a bot, beside its games: its verdict, its build and its faults. */
const OTHER_FILES = 3;

const tooLarge = (id: string, limit: string) =>
  new InputError(
    `a zip holds at most ${limit}; write this feedback with "ludus evaluations show ${id} --feedback FOLDER"`,
    'too-large',
  );

async function* chunksOf(id: string, folders: ReturnType<typeof feedbackFolders>) {
  const ready: Uint8Array[] = [];
  let size = 0;
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    if ((size += chunk.length) > ZIP_LIMITS.bytes) throw tooLarge(id, '4 GB');
    ready.push(chunk);
  });
  for (const { name, files } of folders) {
    for await (const { path, text } of files) {
      const entry = new ZipDeflate(`${name}/${path}`);
      zip.add(entry);
      entry.push(Buffer.from(text), true);
      yield Buffer.concat(ready.splice(0));
      // SQLite answers without yielding, and other requests are waiting.
      await nextTurn();
    }
  }
  zip.end();
  yield Buffer.concat(ready);
}

/** Refuses at once what has too many files. Otherwise it holds one file at a time. */
export function zipFeedback(
  { id, played, verdicts }: JudgingReport,
  folders: ReturnType<typeof feedbackFolders>,
): AsyncIterable<Uint8Array> {
  if (played + OTHER_FILES * verdicts.length > ZIP_LIMITS.files)
    throw tooLarge(id, `${count(ZIP_LIMITS.files)} files`);
  return chunksOf(id, folders);
}
