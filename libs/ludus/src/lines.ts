// Streams a text file as lines, however large it is.

import { decoderFor } from '@ludus/contracts';
import { LineError } from '@ludus/games/pgn';
import { readHead } from './table-reader.ts';

const HEAD_BYTES = 1024;
const MAX_LINE_LENGTH = 1024 * 1024;

/** The start of a file as text, and the whole of it still to be read. */
export async function peek(input: AsyncIterable<Buffer>) {
  const chunks = input[Symbol.asyncIterator]();
  const head = await readHead(chunks, HEAD_BYTES);
  async function* whole(): AsyncGenerator<Buffer> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  return { start: decoderFor(head).decode(head), head, whole: whole() };
}

export type Peeked = Awaited<ReturnType<typeof peek>>;

/** Lines are counted from 1, as in an editor. Throws a LineError for one that has no end. */
export async function readLines(
  { head, whole }: Peeked,
  take: (text: string, line: number) => void,
): Promise<void> {
  const decoder = decoderFor(head);
  let [rest, line] = ['', 0];
  for await (const chunk of whole) {
    // A CR at the very end may be half of a CRLF.
    const lines = (rest + decoder.decode(chunk, { stream: true })).split(/\r\n|\n|\r(?!$)/);
    rest = lines.pop() ?? '';
    for (const text of lines) take(text, ++line);
    if (rest.length > MAX_LINE_LENGTH)
      throw new LineError(line + 1, 'it takes more than 1,024 KB; the rest was not read');
  }
  take(rest + decoder.decode(), line + 1);
}
