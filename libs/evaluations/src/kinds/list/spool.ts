import { ServiceError, messageOf } from '@ludus/contracts';
import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';

function failure(error: unknown): never {
  const message = `cannot keep the list in the temporary folder: ${messageOf(error)}`;
  throw new ServiceError(message, { cause: error });
}

/** It has no name, so even a killed process leaves nothing of it. Every write is at its end. */
export async function openTemporaryFile(): Promise<FileHandle> {
  const name = path.join(tmpdir(), `ludus-${randomUUID()}`);
  const file = await open(name, 'ax+', 0o600);
  await unlink(name);
  return file;
}

/** Keeps JSON values on disk. */
export class Spool<Value> {
  private readonly sizes: number[] = [];

  private constructor(private readonly file: FileHandle) {}

  static async open<Value>(): Promise<Spool<Value>> {
    return new Spool(await openTemporaryFile().catch(failure));
  }

  async add(value: Value): Promise<void> {
    const bytes = Buffer.from(JSON.stringify(value));
    await this.file.appendFile(bytes).catch(failure);
    this.sizes.push(bytes.length);
  }

  async *values(): AsyncGenerator<Value> {
    let position = 0;
    for (const size of this.sizes) {
      const { buffer } = await this.file.read(Buffer.alloc(size), 0, size, position);
      position += size;
      yield JSON.parse(buffer.toString()) as Value;
    }
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
