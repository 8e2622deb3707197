// Writes a judging's feedback into a folder on this machine.

import { InputError, messageOf } from '@ludus/contracts';
import { mkdirSync, readdirSync, rmdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { recallGame } from '../games/games.ts';
import type { Ludus } from '../ludus.ts';
import type { JudgingReport } from './documents.ts';
import { feedbackFolders } from './feedback-files.ts';

function inFolder<Value>(folder: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw new InputError(`cannot write feedback to ${folder}: ${messageOf(error)}`);
  }
}

/** Returns whether it made the folder. Old feedback must not be handed out as part of the new. */
function makeEmptyFolder(folder: string): boolean {
  return inFolder(folder, () => {
    const made = mkdirSync(folder, { recursive: true }) !== undefined;
    if (readdirSync(folder).length > 0) throw new Error('it is not empty');
    return made;
  });
}

/** Finds out before the matches what would otherwise be found out after them. */
export function checkFeedbackFolder(folder: string): void {
  // Left there, it could be read as a submission.
  if (makeEmptyFolder(folder)) rmdirSync(folder);
}

export async function writeFeedback(ludus: Ludus, judging: JudgingReport, folder: string) {
  makeEmptyFolder(folder);
  const game = await recallGame(ludus, judging.spec.conditions);
  const folders = feedbackFolders(await ludus.api(), game, judging);
  for (const [index, { name, files }] of folders.entries()) {
    // On its own, to fail if the file system takes two names for one.
    inFolder(folder, () => mkdirSync(path.join(folder, name)));
    for await (const file of files) {
      const place = path.join(folder, name, file.path);
      inFolder(folder, () => {
        mkdirSync(path.dirname(place), { recursive: true });
        writeFileSync(place, file.text, { flag: 'wx' });
      });
    }
    ludus.options.onProgress?.({
      stage: 'feedback',
      evaluation: judging.id,
      done: index + 1,
      total: folders.length,
    });
  }
}
