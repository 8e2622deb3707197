// The packer's work on a class's form, which may be larger than its memory. So all goes to the end of the shared file.

import {
  InputError,
  ServiceError,
  enforceQuota,
  messageOf,
  type BotFile,
  type PackageBytes,
  type Quotas,
} from '@ludus/contracts';
import { readSentSubmissions, type SentFile } from '@ludus/programs';
import { readSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { MAX_MESSAGE_LENGTH, SHARED_FD, type Results } from './packer-protocol.ts';
import { partsOf, unescapeName, type Form } from './upload-form.ts';

function readShared(start: number, end: number): Buffer {
  const bytes = Buffer.alloc(end - start);
  return bytes.subarray(0, readSync(SHARED_FD, bytes, 0, bytes.length, start));
}

const partOfShared = (offset: number, size: number): PackageBytes => ({
  size,
  read: (start, end) => Promise.resolve(readShared(offset + start, offset + end)),
});

/** The end of the shared file. */
class Tail {
  constructor(public position: number) {}

  add(bytes: Uint8Array): void {
    try {
      writeFileSync(SHARED_FD, bytes);
    } catch (error) {
      throw new ServiceError(`cannot keep the class in the temporary folder: ${messageOf(error)}`);
    }
    this.position += bytes.length;
  }
}

async function readFiles(form: Form, tail: Tail, quotas: Quotas): Promise<SentFile[]> {
  const files = [];
  try {
    for await (const [part] of partsOf(form)) {
      if (!('file' in part))
        throw new InputError(`the form has a field "${part.name}", and may have only files`);
      enforceQuota(quotas, 'classFiles', files.length + 1);
      const start = tail.position;
      for await (const chunk of part.file as AsyncIterable<Buffer>) tail.add(chunk);
      const content = partOfShared(start, tail.position - start);
      files.push({ path: unescapeName(part.filename), content });
    }
  } catch (error) {
    if (error instanceof InputError || error instanceof ServiceError) throw error;
    throw new InputError(`the form cannot be read: ${messageOf(error)}`);
  }
  return files;
}

/** `tidy` is called between submissions. */
export async function splitClass(form: Form, quotas: Quotas, tidy: () => void) {
  const tail = new Tail(form.size);
  const sent = await readFiles(form, tail, quotas);
  const first = tail.position;
  const found: Results['split'] = [];
  for await (const submission of readSentSubmissions(sent, quotas)) {
    enforceQuota(quotas, 'bots', found.length + 1);
    const name = submission.name.slice(0, MAX_MESSAGE_LENGTH);
    if ('problem' in submission) {
      found.push({ name, problem: submission.problem.slice(0, MAX_MESSAGE_LENGTH) });
    } else {
      const [start, bytes] = [tail.position, serialize(submission.files)];
      enforceQuota(quotas, 'classMb', (start + bytes.length - first) / 2 ** 20);
      tail.add(bytes);
      found.push({ name, start, end: tail.position });
    }
    tidy();
  }
  return found;
}

/** What `splitClass` wrote for one submission, and the coordinator has brought back. */
export const readSubmission = (size: number) => deserialize(readShared(0, size)) as BotFile[];
