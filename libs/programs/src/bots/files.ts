import {
  InputError,
  VIRTUAL_ENVIRONMENT_MARK,
  decodeText,
  enforceQuota,
  isSkipped,
  messageOf,
  type BotFile,
  type Manifest,
  type Quotas,
} from '@ludus/contracts';
import { excerpt } from '@ludus/match';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { unreadable } from './archive.ts';

// What the file systems of Linux and macOS both take.
const MAX_PATH_BYTES = 1024;
const MAX_NAME_BYTES = 255;

/** The content of one version of a bot. */
export interface BotPackage {
  readonly manifest: Manifest;
  readonly files: readonly BotFile[];
}

export const withoutExtension = (file: string) => file.replace(/(?<=[^/])(\.tar)?\.[^./]+$/i, '');

/** Counts files as they arrive, so that a bot is refused before it is all in memory. */
export class FileBudget {
  private files = 0;
  private bytes = 0;

  constructor(private readonly quotas: Quotas) {}

  addFile(): void {
    enforceQuota(this.quotas, 'botFiles', ++this.files);
  }

  addBytes(bytes: number): void {
    this.bytes += bytes;
    enforceQuota(this.quotas, 'botMb', this.bytes / 2 ** 20);
  }
}

/** One spelling for a path inside a bot, however it was typed. */
export function normalizePath(given: string): string {
  const plain = path.posix.normalize(given.replaceAll('\\', '/'));
  // Composing a long run of accents takes quadratic time, and cannot make a path this long fit.
  const normal = plain.length > 4 * MAX_PATH_BYTES ? plain : plain.normalize('NFC');
  if (/^(\/|\.\.?(\/|$))|\/$|\0/.test(normal)) {
    throw new InputError(`"${given}" is not the path of a file inside the bot's folder`);
  }
  const tooLong = (text: string, bytes: number) => Buffer.byteLength(text) > bytes;
  if (
    tooLong(normal, MAX_PATH_BYTES) ||
    normal.split('/').some((step) => tooLong(step, MAX_NAME_BYTES))
  ) {
    throw new InputError(
      `"${excerpt(given)}" is too long: a path may take ${MAX_PATH_BYTES} bytes, and a name in it ${MAX_NAME_BYTES}`,
    );
  }
  return normal;
}

/** In one order and spelling, and without what is no part of a bot, so that hashes agree. */
export function canonicalFiles(files: readonly BotFile[]): BotFile[] {
  const kept = files
    .map((file) => ({ path: normalizePath(file.path), bytes: file.bytes }))
    .filter((file) => !isSkipped(file.path))
    .sort((one, other) => (one.path < other.path ? -1 : 1));
  const twin = kept.find((file, index) => file.path === kept[index + 1]?.path);
  if (twin) throw new InputError(`the file "${twin.path}" is given twice`);
  const paths = new Set(kept.map((file) => file.path));
  for (const folder of new Set(kept.map((file) => path.posix.dirname(file.path)))) {
    for (let above = folder; above !== '.'; above = path.posix.dirname(above)) {
      if (paths.has(above)) throw new InputError(`"${above}" is both a file and a folder`);
    }
  }
  return kept;
}

/** Is given the path of each file and folder, from the top one. */
type Skips = (path: string) => boolean;

function readFolder(
  root: string,
  readFile: (file: string) => Uint8Array,
  skips?: Skips,
): BotFile[] {
  const files: BotFile[] = [];
  const inside = realpathSync(root) + path.sep;
  const visit = (folder: string) => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if (isSkipped(entry.name) || skips?.(path.relative(root, file))) continue;
      if (entry.isDirectory()) {
        if (!existsSync(path.join(file, VIRTUAL_ENVIRONMENT_MARK))) visit(file);
      } else if (statSync(file, { throwIfNoEntry: false })?.isFile()) {
        // Otherwise a stranger's folder could have any of our files stored and shown as its source.
        if (entry.isSymbolicLink() && !realpathSync(file).startsWith(inside)) {
          throw new InputError(
            `${path.relative(root, file)} is a link that leads out of the bot's folder`,
          );
        }
        files.push({ path: path.relative(root, file), bytes: readFile(file) });
      }
    }
  };
  visit(root);
  return files;
}

export function readBotFiles(fileOrFolder: string, quotas: Quotas, skips?: Skips): BotFile[] {
  const budget = new FileBudget(quotas);
  const readFile = (file: string) => {
    budget.addFile();
    budget.addBytes(statSync(file).size);
    return readFileSync(file);
  };
  try {
    const stats = statSync(fileOrFolder);
    if (stats.isDirectory()) return readFolder(fileOrFolder, readFile, skips);
    if (stats.isFile())
      return [{ path: path.basename(fileOrFolder), bytes: readFile(fileOrFolder) }];
  } catch (error) {
    throw unreadable(fileOrFolder, error);
  }
  throw new InputError(`${fileOrFolder} is neither a file nor a folder`);
}

/** Never overwrites: the folder must be new or empty. */
export function writeBotFiles(folder: string, files: readonly BotFile[]): void {
  try {
    // Where letter case does not count, git would take it for a repository, and obey its settings.
    const forGit = files.find((file) => /(^|\/)\.git(\/|$)/i.test(normalizePath(file.path)));
    if (forGit) throw new Error(`git could take "${excerpt(forGit.path)}" for its own`);
    mkdirSync(folder, { recursive: true });
    if (!readdirSync(folder).every(isSkipped)) throw new Error('it is not empty');
    for (const file of files) {
      const target = path.join(folder, normalizePath(file.path));
      mkdirSync(path.dirname(target), { recursive: true });
      writeFileSync(target, file.bytes, { flag: 'wx' });
    }
  } catch (error) {
    throw new InputError(`cannot write to ${folder}: ${messageOf(error)}`);
  }
}

/** One character for each byte, so that edits leave all other bytes alone. */
export const rawOf = (bytes: Uint8Array) =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');

/** Detection asks for a file's text several times in a row, and each would be another copy of a large file. */
const decoded = new WeakMap<Uint8Array, WeakRef<{ text: string }>>();

export function textOf({ bytes }: BotFile): string {
  const known = decoded.get(bytes)?.deref() ?? { text: decodeText(bytes) };
  decoded.set(bytes, new WeakRef(known));
  return known.text;
}
