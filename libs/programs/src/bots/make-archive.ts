import { Readable, pipeline, type Writable } from 'node:stream';
import { pipeline as pour } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { StreamedFile } from './package-reader.ts';

/** A tar.gz of one folder, which gives the same bot when it is uploaded. It is made as it is read. */
export async function makeArchive(
  folder: string,
  files: AsyncIterable<StreamedFile>,
): Promise<Readable> {
  const { default: tar } = await import('tar-stream');
  const pack = tar.pack();
  const fill = async () => {
    for await (const { path, size, pieces } of files)
      await pour(pieces, pack.entry({ name: `${folder}/${path}`, size }) as unknown as Writable);
    pack.finalize();
  };
  fill().catch((error: unknown) => pack.destroy(error as Error));
  // An error reaches the reader through the stream that is returned.
  return pipeline(Readable.from(pack, { objectMode: false }), createGzip(), () => undefined);
}
