// A class's work: a folder or archive, each entry of which is one student's bot.

import {
  InputError,
  VIRTUAL_ENVIRONMENT_MARK,
  enforceQuota,
  isSkipped,
  messageOf,
  tellApart,
  type BotFile,
  type BotSettings,
  type PackageBytes,
  type Quotas,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { createReadStream, readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { HEAD_BYTES, entriesOf, isArchive, type Archive } from './archive.ts';
import { FileBudget, readBotFiles, withoutExtension } from './files.ts';
import { admitManifest } from './pack-upload.ts';
import { packBot } from './package.ts';
import { admit, isArchiveLitter, leadsOut, unwrapBot } from './unwrap.ts';

export type Submission = { name: string; files: BotFile[] } | { name: string; problem: string };

/** A file as a form brings it. A path that ends in a slash is a folder's, which may have no files. */
export interface SentFile {
  readonly path: string;
  readonly content: PackageBytes;
}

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
  read: () => BotFile[] | Promise<BotFile[]>,
): Promise<Submission> {
  try {
    return { name, files: await read() };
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
      : await submissionOf(name, () => readBotFiles(location, quotas));
  }
}

const stepsOf = (entry: string) =>
  entry
    .normalize('NFC')
    .split('/')
    .filter((step) => step !== '' && step !== '.');

/** An entry that would land outside the class's folder is nobody's, and fails by itself. */
const isStray = (entry: string) => leadsOut(entry.replace(/^\.\//, '').replace(/\/.*/s, '/'));

/** An entry of an archive, or a file of a form. */
interface Listed {
  readonly steps: readonly string[];
  readonly isFolder: boolean;
}

const within = (at: readonly string[], steps: readonly string[]) =>
  at.every((step, depth) => steps[depth] === step) ? steps[at.length] : undefined;

function findClassIn(listing: readonly Listed[], quotas: Quotas) {
  return findClass((at) => {
    const items = new Map<string, Item>();
    for (const { steps, isFolder } of listing) {
      const name = within(at, steps);
      if (name !== undefined && !isStray(name))
        items.set(name, { name, isFolder: isFolder || steps.length > at.length + 1 });
    }
    return [...items.values()];
  }, quotas);
}

/** A tar can only be read in order, so one pass finds the students and a second reads their files. */
async function* fromArchive(archive: Archive, quotas: Quotas): AsyncIterable<Submission> {
  const entries = () => entriesOf(archive, quotas, quotas.bots);
  const listing: Listed[] = [];
  for await (const { path: entry, kind } of entries()) {
    enforceQuota(quotas, 'botFiles', listing.length / quotas.bots);
    const steps = isStray(entry) ? [entry] : stepsOf(entry);
    // Litter still shows that its folder is there, and a student who sent nothing else gets a mark.
    const litter = isStray(entry) ? -1 : steps.findIndex(isArchiveLitter);
    const isFolder = kind === 'folder' || litter >= 0;
    listing.push({ steps: litter < 0 ? steps : steps.slice(0, litter), isFolder });
  }
  const strays = listing.flatMap(({ steps: [first = ''] }) => (isStray(first) ? first : []));
  const { steps: classSteps, students } = findClassIn(listing, quotas);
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
    yield problem === undefined ? { name, files } : { name, problem };
  }
}

/** Leaves out what `readBotFiles` leaves out of a folder. Paths are from the bot's own folder. */
function withoutSkipped(files: readonly SentFile[]): SentFile[] {
  const environments = new Set(
    files
      .filter((file) => file.path.endsWith(`/${VIRTUAL_ENVIRONMENT_MARK}`))
      .map((file) => path.posix.dirname(file.path)),
  );
  const isInEnvironment = (file: string) =>
    [...file.matchAll(/\//g)].some(({ index }) => environments.has(file.slice(0, index)));
  return files.filter((file) => !isSkipped(file.path) && !isInEnvironment(file.path));
}

/** A lone folder is the one that was chosen, and several items are its contents. */
async function* fromSentFolder(
  sent: readonly SentFile[],
  quotas: Quotas,
): AsyncIterable<Submission> {
  const stray = sent.find((file) => leadsOut(file.path));
  if (stray) throw new InputError(`"${stray.path}" leads out of the class's folder`);
  const top = new Set(sent.map((file) => stepsOf(file.path)[0])).size === 1 ? 1 : 0;
  const listing = sent.map(({ path: file, content }) => ({
    steps: stepsOf(file).slice(top),
    isFolder: file.endsWith('/'),
    content,
  }));
  const { steps: classSteps, students } = findClassIn(listing, quotas);
  const byItem = new Map([...students.keys()].map((item) => [item, [] as typeof listing]));
  for (const file of listing) byItem.get(within(classSteps, file.steps) ?? '')?.push(file);
  for (const [item, name] of students) {
    yield await submissionOf(name, async () => {
      const budget = new FileBudget(quotas);
      const given = (byItem.get(item) ?? []).flatMap(({ steps, isFolder, content }) =>
        isFolder ? [] : { path: steps.slice(classSteps.length + 1).join('/') || item, content },
      );
      const files = [];
      for (const { path: file, content } of withoutSkipped(given)) {
        budget.addFile();
        budget.addBytes(content.size);
        files.push({ path: file, bytes: await content.read(0, content.size) });
      }
      return files;
    });
  }
}

/** As `readSubmissions`, but still wrapped: each may be an archive, whose cost is then its own. */
export async function* readSentSubmissions(
  sent: readonly SentFile[],
  quotas: Quotas,
): AsyncIterable<Submission> {
  const [first] = sent;
  if (!first || sent.length > 1 || first.path.includes('/')) {
    yield* fromSentFolder(sent, quotas);
    return;
  }
  const { path: name, content } = first;
  const head = await content.read(0, Math.min(HEAD_BYTES, content.size));
  if (!isArchive(name, head)) throw noClass(name);
  yield* fromArchive({ name, head, content }, quotas);
}

const noClass = (name: string) => new InputError(`${name} is neither a folder nor an archive`);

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
  throw noClass(location);
}

/** One at a time, under distinct names. Throws only if the folder or archive as a whole is bad. */
export async function* readSubmissions(
  location: string,
  quotas: Quotas,
): AsyncIterable<Submission> {
  const found = await openClass(location);
  const all = typeof found === 'string' ? fromFolder(found, quotas) : fromArchive(found, quotas);
  for await (const submission of all) {
    yield 'problem' in submission
      ? submission
      : await submissionOf(submission.name, async () => {
          const { files } = await unwrapBot(submission.files, {}, quotas);
          if (files.length === 0) throw new InputError('it has no files');
          return files;
        });
  }
}

/** Also returns the settings that give this package again. */
export async function packSubmission(
  game: GameFacts,
  files: readonly BotFile[],
  given: BotSettings,
  quotas: Quotas,
) {
  const asked = await packBot(game, files, given, quotas);
  const { runner } = asked.manifest;
  // A bot.yaml that asked for a sandbox which nobody has would hold up the whole class.
  const isOverruled = (runner === 'bubblewrap' || runner === 'docker') && !given.runner;
  const settings: BotSettings = isOverruled ? { ...given, runner: 'process' } : given;
  const packed = isOverruled ? await packBot(game, asked.files, settings, quotas) : asked;
  admitManifest(packed.manifest, quotas);
  return { packed, settings };
}
