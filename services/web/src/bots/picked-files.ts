import { InputError, VIRTUAL_ENVIRONMENT_MARK, isSkipped } from '@ludus/contracts';

/** The browser reads it from the disk only as it sends it. */
interface PickedFile {
  readonly path: string;
  readonly bytes: Blob;
}

export interface PickedBot {
  readonly files: readonly PickedFile[];
  /** Where the server would not find the name that the command gives. */
  readonly name: string | undefined;
}

/** Leaves out what the command leaves out of a folder. */
function toBot(all: readonly PickedFile[]): PickedBot {
  const environments = all
    .map(({ path }) => path.split('/'))
    .filter((steps) => steps.length > 2 && steps.at(-1) === VIRTUAL_ENVIRONMENT_MARK)
    .map((steps) => `${steps.slice(0, -1).join('/')}/`);
  const files = all.filter(
    ({ path }) => !isSkipped(path) && !environments.some((folder) => path.startsWith(folder)),
  );
  const [first, second] = files;
  if (!first) throw new InputError('there is no file to upload in that');
  const [folder, ...rest] = first.path.split('/');
  const isLoneInFolder = !second && rest.length > 0 && !/^bot\.ya?ml$/i.test(rest.at(-1) ?? '');
  return { files, name: isLoneInFolder ? folder : undefined };
}

export const fromPicker = (files: readonly File[]): PickedBot =>
  toBot(files.map((file) => ({ path: file.webkitRelativePath || file.name, bytes: file })));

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

async function filesUnder(entry: FileSystemEntry, above = ''): Promise<PickedFile[]> {
  const path = above + entry.name;
  if (isSkipped(entry.name)) return [];
  if (entry.isFile) {
    const bytes = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path, bytes }];
  }
  const entries = await entriesIn(entry as FileSystemDirectoryEntry);
  if (above && entries.some(({ name }) => name === VIRTUAL_ENVIRONMENT_MARK)) return [];
  return (await Promise.all(entries.map((each) => filesUnder(each, `${path}/`)))).flat();
}

/** Takes hold of the items at once, as a drop gives them up when its event ends. */
export function fromDrop({ items }: DataTransfer): () => Promise<PickedBot> {
  const held = Array.from(items, (item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const read = async (item: FileSystemEntry | File) =>
    item instanceof File ? [{ path: item.name, bytes: item }] : filesUnder(item);
  return async () => toBot((await Promise.all(held.filter((item) => !!item).map(read))).flat());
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
