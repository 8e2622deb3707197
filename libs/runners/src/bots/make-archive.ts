import type { BotFile } from '@ludus/contracts';
import { Readable, pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';

/** A tar.gz of one folder, which gives the same bot when it is uploaded. */
export async function makeArchive(folder: string, files: readonly BotFile[]): Promise<Readable> {
  const { default: tar } = await import('tar-stream');
  const pack = tar.pack();
  for (const { path, bytes } of files)
    pack.entry(
      { name: `${folder}/${path}` },
      Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
    );
  pack.finalize();
  // An error reaches the reader through the stream that is returned.
  return pipeline(Readable.from(pack), createGzip(), () => undefined);
}
