import { InputError, VIRTUAL_ENVIRONMENT_MARK, isSkipped } from '@ludus/contracts';

/** The browser reads it from the disk only as it sends it. A folder has a final slash, and no bytes. */
export interface PickedFile {
  readonly path: string;
  readonly bytes: Blob;
}

export interface PickedBot {
  readonly files: readonly PickedFile[];
  /** Where the server would not find the name that the command gives. */
  readonly name: string | undefined;
}

/** How many steps of a path lead to a bot's own folder. */
const BOT_DEPTH = { alone: 1, inClass: 2 };

const folderAt = (path: string): PickedFile => ({ path: `${path}/`, bytes: new Blob() });

/** Of what the command leaves out of a bot's folder, only the folders' names stay. */
function pruned(all: readonly PickedFile[], botDepth: number): PickedFile[] {
  const environments = new Set(
    all
      .map(({ path }) => path.split('/'))
      .filter((steps) => steps.length > botDepth + 1 && steps.at(-1) === VIRTUAL_ENVIRONMENT_MARK)
      .map((steps) => steps.slice(0, -1).join('/')),
  );
  const kept = all.flatMap((file) => {
    const steps = file.path.split('/');
    const upTo = (end: number) => steps.slice(0, end).join('/');
    const cut = steps.findIndex((step, at) => isSkipped(step) || environments.has(upTo(at + 1)));
    if (cut < 0) return file;
    const folder = upTo(Math.min(cut + 1, steps.length - 1));
    return folder ? folderAt(folder) : [];
  });
  return [...new Map(kept.map((file) => [file.path, file])).values()];
}

function toBot(all: readonly PickedFile[]): PickedBot {
  const files = pruned(all, BOT_DEPTH.alone).filter(({ path }) => !path.endsWith('/'));
  const [first, second] = files;
  if (!first) throw new InputError('there is no file to upload in that');
  const [folder, ...rest] = first.path.split('/');
  const isLoneInFolder = !second && rest.length > 0 && !/^bot\.ya?ml$/i.test(rest.at(-1) ?? '');
  return { files, name: isLoneInFolder ? folder : undefined };
}

const withPaths = (files: readonly File[]) =>
  files.map((file) => ({ path: file.webkitRelativePath || file.name, bytes: file }));

export const fromPicker = (files: readonly File[]): PickedBot => toBot(withPaths(files));

/** With its folders, since a student whose folder is empty still gets a mark. */
export const classFromPicker = (files: readonly File[]) =>
  pruned(withPaths(files), BOT_DEPTH.inClass);

/** A reader hands over some entries at a time, and none at the end. */
async function entriesIn(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries = [];
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (more.length === 0) return entries;
    entries.push(...more);
  }
}

/** It does not go into what `pruned` would leave out, which may be huge. */
async function filesUnder(
  entry: FileSystemEntry,
  botDepth: number,
  above: readonly string[] = [],
): Promise<PickedFile[]> {
  const steps = [...above, entry.name];
  const path = steps.join('/');
  if (entry.isFile) {
    const bytes = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path, bytes }];
  }
  const entries = isSkipped(entry.name) ? [] : await entriesIn(entry as FileSystemDirectoryEntry);
  const isEnvironment =
    steps.length > botDepth && entries.some(({ name }) => name === VIRTUAL_ENVIRONMENT_MARK);
  if (entries.length === 0 || isEnvironment) return [folderAt(path)];
  return (await Promise.all(entries.map((each) => filesUnder(each, botDepth, steps)))).flat();
}

/** Takes hold of the items at once, as a drop gives them up when its event ends. */
function holdDrop({ items }: DataTransfer, botDepth: number): () => Promise<PickedFile[]> {
  const held = Array.from(items, (item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const read = async (item: FileSystemEntry | File) =>
    item instanceof File ? [{ path: item.name, bytes: item }] : filesUnder(item, botDepth);
  return async () => (await Promise.all(held.filter((item) => !!item).map(read))).flat();
}

export function fromDrop(drop: DataTransfer): () => Promise<PickedBot> {
  const read = holdDrop(drop, BOT_DEPTH.alone);
  return async () => toBot(await read());
}

export function classFromDrop(drop: DataTransfer): () => Promise<PickedFile[]> {
  // Several items are the submissions themselves.
  const botDepth = drop.items.length > 1 ? BOT_DEPTH.alone : BOT_DEPTH.inClass;
  const read = holdDrop(drop, botDepth);
  return async () => pruned(await read(), botDepth);
}

interface Uploader {
  /** Several people may sign in to one browser. */
  readonly account: string | null | undefined;
  readonly game: string;
}

interface GivenName {
  /** The files and folders that were chosen. */
  readonly items: string;
  readonly name: string;
}

const keyOf = ({ account = null, game }: Uploader) =>
  `ludus-names ${JSON.stringify([account, game])}`;

const itemsOf = ({ files }: PickedBot) =>
  [...new Set(files.map(({ path }) => path.split('/')[0]))].sort().join(', ');

/** The latest first. */
export const givenNames = (uploader: Uploader) =>
  JSON.parse(localStorage.getItem(keyOf(uploader)) ?? '[]') as GivenName[];

export const recallName = (uploader: Uploader, picked: PickedBot) =>
  givenNames(uploader).find(({ items }) => items === itemsOf(picked))?.name;

/**
 * A file that was uploaded under a name of the user's choice is that bot the next time too.
 * Otherwise an edited `bot.js` would not be the next version of `team`, but a second bot.
 */
export function rememberName(uploader: Uploader, picked: PickedBot, name: string): void {
  const items = itemsOf(picked);
  const others = givenNames(uploader).filter((given) => given.items !== items);
  localStorage.setItem(keyOf(uploader), JSON.stringify([{ items, name }, ...others]));
}
