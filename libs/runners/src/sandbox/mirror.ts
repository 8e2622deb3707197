import type { BotFile } from '@ludus/contracts';
import { isProgram } from '@ludus/programs';

const MAX_ENTRIES = 200;
const MAX_COPIED_BYTES = 2 ** 20;

type Folder = Map<string, Folder | BotFile>;

function treeOf(files: readonly BotFile[]): Folder {
  const root: Folder = new Map();
  for (const file of files) {
    const steps = file.path.split('/');
    let folder = root;
    for (const step of steps.slice(0, -1)) {
      const known = folder.get(step);
      const inner: Folder = known instanceof Map ? known : new Map<string, BotFile>();
      folder.set(step, inner);
      folder = inner;
    }
    folder.set(steps.at(-1) ?? '', file);
  }
  return root;
}

/**
 * How the supervisor lays out a bot's working folder before each match. Bots write to log files that
 * they were shipped with, so small files near the top are copied; the rest are links to read-only ones.
 */
export function planMirror(files: readonly BotFile[]): string[] {
  const steps: string[] = [];
  const root = treeOf(files);
  const folders = [{ prefix: '', folder: root }];
  let entriesLeft = MAX_ENTRIES - root.size;
  let bytesLeft = MAX_COPIED_BYTES;
  for (const { prefix, folder } of folders) {
    for (const [name, entry] of folder) {
      let kind = 'link';
      if (entry instanceof Map) {
        if (entry.size <= entriesLeft) {
          kind = 'folder';
          entriesLeft -= entry.size;
          folders.push({ prefix: `${prefix}${name}/`, folder: entry });
        }
      } else if (entry.bytes.length <= bytesLeft && !isProgram(entry)) {
        kind = 'copy';
        bytesLeft -= entry.bytes.length;
      }
      steps.push(`${kind} ${prefix}${name}`);
    }
  }
  return steps;
}
