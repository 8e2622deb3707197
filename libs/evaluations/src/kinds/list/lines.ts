import {
  InputError,
  ListedMatch,
  decodeText,
  describeIssues,
  enforceQuota,
  enforceShape,
  explainIssue,
  messageOf,
  type Quotas,
} from '@ludus/contracts';
import { isUtf8 } from 'node:buffer';

const NEWLINE = 0x0a;

function parseLine(bytes: Uint8Array, quotas: Quotas): ListedMatch | undefined {
  // A tag must come back as it was sent.
  if (!isUtf8(bytes)) throw new InputError('it is not text in UTF-8; save the list as UTF-8');
  const text = decodeText(bytes);
  if (text.trim() === '') return undefined;
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    // The parser sees only this line, and would call it line 1.
    const reason = messageOf(error).replace(/ \(line \d+ column \d+\)$/, '');
    throw new InputError(`each line must be one JSON object (${reason})`);
  }
  enforceShape(document, quotas);
  const parsed = ListedMatch.safeParse(document, { error: explainIssue });
  if (!parsed.success) throw new InputError(describeIssues(parsed.error.issues));
  return parsed.data;
}

/** Holds one line at a time. Whatever is refused, here or by `take`, is refused with its line's number. */
export async function readList(
  body: AsyncIterable<Uint8Array>,
  quotas: Quotas,
  take: (match: ListedMatch, line: number) => Promise<void>,
): Promise<void> {
  let pieces: Uint8Array[] = [];
  let [line, lineBytes, listBytes] = [1, 0, 0];
  const add = (piece: Uint8Array) => {
    enforceQuota(quotas, 'listLines', line);
    enforceQuota(quotas, 'listLineKb', (lineBytes += piece.length) / 1024);
    enforceQuota(quotas, 'listMb', (listBytes += piece.length) / 2 ** 20);
    pieces.push(piece);
  };
  const endLine = async () => {
    const match = parseLine(Buffer.concat(pieces), quotas);
    if (match) await take(match, line);
    [line, lineBytes, pieces] = [line + 1, 0, []];
  };

  try {
    for await (const chunk of body) {
      for (let start = 0; start < chunk.length;) {
        const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        add(chunk.subarray(start, end));
        if (chunk[end - 1] === NEWLINE) await endLine();
        start = end;
      }
    }
    await endLine();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // To a caller, "not found" would be about the route.
    const refusal = error.code === 'not-found' ? 'invalid' : error.code;
    throw new InputError(`line ${line}: ${error.message}`, refusal);
  }
}
