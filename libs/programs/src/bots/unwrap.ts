import {
  InputError,
  isSkipped,
  type BotFile,
  type BotSettings,
  type Quotas,
} from '@ludus/contracts';
import path from 'node:path/posix';
import { entriesOf, isArchive, type ArchiveEntry } from './archive.ts';
import { FileBudget, canonicalFiles, withoutExtension } from './files.ts';

const MAX_NESTING = 3;

export interface UnwrappedBot {
  readonly files: BotFile[];
  /** That of the lone file, archive or folder that was given. */
  readonly name: string | undefined;
}

/** macOS's tar adds a `._` file for each one that has attributes. */
export const isArchiveLitter = (entry: string) => isSkipped(entry) || /(^|\/)\._/.test(entry);

export const leadsOut = (entry: string) => /^(\/|[a-z]:\/)|(^|\/)\.\.(\/|$)/i.test(entry);

/** Whether an entry is one of a bot's files. Throws if no bot may have it, before it is read. */
export function admit(entry: ArchiveEntry, budget: FileBudget): boolean {
  const named = `the archive's entry "${entry.path}"`;
  if (leadsOut(entry.path)) throw new InputError(`${named} leads out of the bot's folder`);
  if (entry.kind === 'folder' || isArchiveLitter(entry.path)) return false;
  if (entry.kind !== 'file')
    throw new InputError(`${named} is a ${entry.kind}; only files and folders are allowed`);
  try {
    budget.addFile();
    budget.addBytes(entry.size);
  } catch (error) {
    const { message, code } = error as InputError;
    throw new InputError(`${named} is past the limit: ${message}`, code);
  }
  return true;
}

async function unpack({ path: name, bytes }: BotFile, quotas: Quotas): Promise<BotFile[]> {
  const budget = new FileBudget(quotas);
  const files = [];
  for await (const entry of entriesOf({ name, head: bytes, content: bytes }, quotas, 1)) {
    if (admit(entry, budget)) files.push({ path: entry.path, bytes: await entry.read() });
  }
  return canonicalFiles(files);
}

/** The folders that hold every one of these sorted files, with a final slash. */
function wrapperOf(files: readonly BotFile[]): string {
  const [first = '', last = ''] = [files[0]?.path, files.at(-1)?.path];
  let alike = 0;
  while (alike < first.length && first[alike] === last[alike]) alike++;
  return first.slice(0, first.slice(0, alike).lastIndexOf('/') + 1);
}

/**
 * Takes a bot out of its archive and of any folder that only wraps it, so that it has one hash
 * however it came. A second call changes nothing.
 */
export async function unwrapBot(
  given: readonly BotFile[],
  overrides: BotSettings,
  quotas: Quotas,
): Promise<UnwrappedBot> {
  let files = canonicalFiles(given);
  const loneFile = () => (files.length === 1 ? files[0] : undefined);
  const lonePath = loneFile()?.path;
  const name = lonePath
    ? path.basename(withoutExtension(lonePath))
    : wrapperOf(files).split('/')[0];
  let depth = 0;
  for (let lone = loneFile(); lone && isArchive(lone.path, lone.bytes); lone = loneFile()) {
    if (++depth > MAX_NESTING)
      throw new InputError(`archives may be nested at most ${MAX_NESTING} deep`);
    files = await unpack(lone, quotas);
  }
  // Such settings speak of the paths as they were given.
  const pinned = depth === 0 && (overrides.files ?? overrides.build ?? overrides.run) !== undefined;
  const start = pinned ? 0 : wrapperOf(files).length;
  return {
    files: files.map((file) => ({ path: file.path.slice(start), bytes: file.bytes })),
    name: name === '' ? undefined : name,
  };
}
