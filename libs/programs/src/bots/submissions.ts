// A class's work: a folder or archive, each entry of which is one student's bot.

import {
  InputError,
  enforceQuota,
  messageOf,
  tellApart,
  type BotFile,
  type Quotas,
} from '@ludus/contracts';
import { createReadStream, readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { HEAD_BYTES, entriesOf, isArchive, type Archive } from './archive.ts';
import { FileBudget, readBotFiles, withoutExtension } from './files.ts';
import { admit, isArchiveLitter, leadsOut, unwrapBot } from './unwrap.ts';

export type Submission = { name: string; files: BotFile[] } | { name: string; problem: string };

/** A file or folder that stands directly in the class's folder. */
interface Item {
  readonly name: string;
  readonly isFolder: boolean;
}

const LITTER = /^(\.|(__MACOSX|thumbs\.db|desktop\.ini|index\.html?|readme(\.\w+)?)$)/i;
const PART_OF_A_BOT =
  /^(makefile|bot\.ya?ml|cargo\.toml|go\.mod|package\.json|src|main\.\w+|.*\.h)$/i;

/** Whether the only folder, which holds these, is the class's and not the only student's. */
function holdsAClass(items: readonly Item[]): boolean {
  if (items.some(({ name }) => PART_OF_A_BOT.test(name))) return false;
  return items.length > 1 || items.some(({ isFolder }) => isFolder);
}

/** `list` gives the contents of the folder that some steps lead to. */
function findClass(list: (steps: readonly string[]) => Item[], quotas: Quotas) {
  const itemsAt = (steps: readonly string[]) =>
    list(steps)
      .filter(({ name }) => !LITTER.test(name))
      .sort((one, other) => (one.name < other.name ? -1 : 1));
  const top = itemsAt([]);
  const [only] = top;
  const wrapped = top.length === 1 && only?.isFolder && holdsAClass(itemsAt([only.name]));
  const steps = wrapped ? [only.name] : [];
  const items = itemsAt(steps);
  enforceQuota(quotas, 'bots', items.length);
  const names = tellApart(
    items.map(({ name, isFolder }) => [isFolder ? name : withoutExtension(name), name]),
  );
  return { steps, students: new Map(items.map(({ name }, index) => [name, names[index] ?? name])) };
}

function problemOf(error: unknown): string {
  if (error instanceof InputError) return error.message;
  throw error;
}

async function submissionOf(
  name: string,
  read: () => BotFile[],
  quotas: Quotas,
): Promise<Submission> {
  try {
    const { files } = await unwrapBot(read(), {}, quotas);
    return files.length > 0 ? { name, files } : { name, problem: 'it has no files' };
  } catch (error) {
    return { name, problem: problemOf(error) };
  }
}

async function* fromFolder(root: string, quotas: Quotas): AsyncIterable<Submission> {
  const entriesAt = (steps: readonly string[]) =>
    readdirSync(path.join(root, ...steps), { withFileTypes: true });
  const { steps, students } = findClass(
    (at) => entriesAt(at).map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() })),
    quotas,
  );
  const links = new Set(
    entriesAt(steps).flatMap((entry) => (entry.isSymbolicLink() ? entry.name : [])),
  );
  for (const [item, name] of students) {
    const location = path.join(root, ...steps, item);
    // It could be to another student's work, or to any file of ours.
    yield links.has(item)
      ? { name, problem: `"${item}" is a link; only files and folders are allowed` }
      : await submissionOf(name, () => readBotFiles(location, quotas), quotas);
  }
}

const stepsOf = (entry: string) =>
  entry
    .normalize('NFC')
    .split('/')
    .filter((step) => step !== '' && step !== '.');

/** An entry that would land outside the class's folder is nobody's, and fails by itself. */
const isStray = (entry: string) => leadsOut(entry.replace(/^\.\//, '').replace(/\/.*/s, '/'));

/** A tar can only be read in order, so one pass finds the students and a second reads their files. */
async function* fromArchive(archive: Archive, quotas: Quotas): AsyncIterable<Submission> {
  const entries = () => entriesOf(archive, quotas, quotas.bots);
  const listing: { steps: string[]; isFolder: boolean }[] = [];
  for await (const { path: entry, kind } of entries()) {
    enforceQuota(quotas, 'botFiles', listing.length / quotas.bots);
    const steps = isStray(entry) ? [entry] : isArchiveLitter(entry) ? [] : stepsOf(entry);
    listing.push({ steps, isFolder: kind === 'folder' });
  }
  const strays = listing.flatMap(({ steps: [first = ''] }) => (isStray(first) ? first : []));
  const within = (at: readonly string[], steps: readonly string[]) =>
    at.every((step, depth) => steps[depth] === step) ? steps[at.length] : undefined;
  const { steps: classSteps, students } = findClass((at) => {
    const items = new Map<string, Item>();
    for (const { steps, isFolder } of listing) {
      const name = within(at, steps);
      if (name !== undefined && !isStray(name))
        items.set(name, { name, isFolder: isFolder || steps.length > at.length + 1 });
    }
    return [...items.values()];
  }, quotas);
  for (const name of new Set(strays))
    yield { name, problem: `the archive's entry "${name}" leads out of its folder` };

  const owners = listing.map(({ steps }) => students.get(within(classSteps, steps) ?? ''));
  const lastEntries = new Map(owners.map((name, index) => [name, index]));
  const unfinished = new Map<string, { budget: FileBudget; files: BotFile[]; problem?: string }>();
  let index = -1;
  for await (const entry of entries()) {
    const name = owners[++index];
    if (name === undefined) continue;
    const work = unfinished.get(name) ?? { budget: new FileBudget(quotas), files: [] };
    unfinished.set(name, work);
    try {
      if (work.problem === undefined && admit(entry, work.budget))
        work.files.push({ path: entry.path, bytes: await entry.read() });
    } catch (error) {
      work.problem = problemOf(error);
    }
    if (index !== lastEntries.get(name)) continue;
    unfinished.delete(name);
    const { problem, files } = work;
    yield problem === undefined ? await submissionOf(name, () => files, quotas) : { name, problem };
  }
}

async function openClass(location: string): Promise<Archive | string> {
  try {
    const stats = statSync(location);
    if (stats.isDirectory()) return realpathSync(location);
    if (stats.isFile()) {
      const head = await buffer(createReadStream(location, { end: HEAD_BYTES }));
      if (isArchive(location, head)) return { name: location, head, content: location };
    }
  } catch (error) {
    throw new InputError(`cannot read ${location}: ${messageOf(error)}`);
  }
  throw new InputError(`${location} is neither a folder nor an archive`);
}

/** One at a time, under distinct names. Throws only if the folder or archive as a whole is bad. */
export async function* readSubmissions(
  location: string,
  quotas: Quotas,
): AsyncIterable<Submission> {
  const found = await openClass(location);
  yield* typeof found === 'string' ? fromFolder(found, quotas) : fromArchive(found, quotas);
}
