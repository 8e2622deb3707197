import {
  ServiceError,
  messageOf,
  type SubmissionsLine,
  type TakenSubmission,
} from '@ludus/contracts';
import type { PickedFile } from '../bots/picked-files.ts';
import { api } from './client.ts';

export interface ClassProgress {
  readonly total: number;
  readonly submissions: readonly TakenSubmission[];
}

async function* linesOf(text: ReadableStream<string>): AsyncIterable<string> {
  const reader = text.getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    yield* lines;
  }
}

const brokeOff = (why: string) => new ServiceError(`the class was not read to its end: ${why}`);

/** Resolves only with the whole class, since whoever is missing would get no mark. */
export async function uploadClass(
  game: string,
  files: readonly PickedFile[],
  signal: AbortSignal,
  onProgress: (progress: ClassProgress) => void,
): Promise<readonly TakenSubmission[]> {
  const form = new FormData();
  for (const { path, bytes } of files) form.append('file', bytes, path);
  let progress: ClassProgress = { total: Infinity, submissions: [] };
  try {
    for await (const text of linesOf(await api().uploadClass(game, form, signal))) {
      const line = JSON.parse(text) as SubmissionsLine;
      if ('error' in line) throw brokeOff(line.error);
      progress =
        'total' in line
          ? { ...progress, ...line }
          : { ...progress, submissions: [...progress.submissions, line] };
      onProgress(progress);
    }
  } catch (error) {
    // That is how fetch reports a lost connection, or a file that it cannot read.
    throw error instanceof TypeError ? brokeOff(messageOf(error)) : error;
  }
  if (progress.submissions.length < progress.total) throw brokeOff('the answer was cut short');
  return progress.submissions;
}
