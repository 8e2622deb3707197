// `git:REV:PATH`. The files are checked out into a temporary folder and read from there like any bot's,
// so they have the hash that they would have in a working copy.

import { GIT_PREFIX, InputError, isSkipped, type BotFile, type Quotas } from '@ludus/contracts';
import { FileBudget, readBotFiles } from '@ludus/programs';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Repository, type Commit, type Entry } from './repository.ts';

/** As many as Linux follows. */
const MAX_LINKS = 40;
export const LFS_HEAD = 'version https://git-lfs.github.com/spec/v1\n';
const MAX_POINTER_BYTES = 1024;

/** A file or folder of one commit, perhaps a submodule's. */
interface Place {
  readonly repository: Repository;
  readonly commit: string;
  /** From that repository's top, and through no link. */
  readonly path: string;
  readonly isFolder: boolean;
}

export interface BotAtRevision {
  /** As it was typed. */
  readonly revision: string;
  readonly origin: Commit;
  /** Where it would be in the working copy. */
  readonly location: string;
  readonly root: Place;
  readonly place: Place;
}

const locationOf = (place: Place) => path.join(place.repository.top, place.path);

const isWithin = (folder: string, location: string) =>
  !/^\.\.(\/|$)/.test(path.relative(folder, location));

/** Follows links and enters submodules, as the file system would in a checkout. */
function findPlace(root: Place, location: string, followed: string[] = []): Place | undefined {
  if (followed.includes(location) || followed.length > MAX_LINKS) return undefined;
  if (!isWithin(root.repository.top, location)) return undefined;
  const steps = path.relative(root.repository.top, location).split('/').filter(Boolean);
  let place = root;
  for (const [index, step] of steps.entries()) {
    const { repository, commit } = place;
    const entry = repository.findEntry(commit, path.join(place.path, step));
    if (!entry) return undefined;
    if (entry.kind === 'link') {
      const rest = steps.slice(index + 1);
      const target = path.resolve(locationOf(place), repository.readLink(entry), ...rest);
      return findPlace(root, target, [...followed, location]);
    }
    place =
      entry.kind === 'submodule'
        ? topOf(repository.openSubmodule(entry), entry.id)
        : { ...place, path: entry.path, isFolder: entry.kind === 'folder' };
  }
  return place;
}

function topOf(repository: Repository, commit: string): Place {
  return { repository, commit, path: '', isFolder: true };
}

/** A path starts at the working directory. One that names nothing there is tried from the top, as git itself reads it. */
function locationsFor(given: string, top: string): string[] {
  const [here, fromTop] = [path.resolve(given), path.join(top, given)];
  if (path.isAbsolute(given)) return [isWithin(top, here) ? here : fromTop];
  return /^\.{0,2}(\/|$)/.test(given) || existsSync(here) ? [here] : [here, fromTop];
}

function unknownRevision(repository: Repository, revision: string): InputError {
  const advice = repository.isShallow
    ? '. It is a shallow clone, so fetch more of it: "git fetch --unshallow", or "fetch-depth: 0" in GitHub Actions'
    : '';
  return new InputError(
    `the repository at ${repository.top} has no revision "${revision}"${advice}`,
    'not-found',
  );
}

export function findAtRevision(text: string): BotAtRevision {
  // A date in braces may hold a colon, as in main@{yesterday 12:00}.
  const [, revision, given] =
    /^((?:[^:{]|\{[^}]*\})+):([^\0]*)$/.exec(text.slice(GIT_PREFIX.length)) ?? [];
  if (revision === undefined || given === undefined)
    throw new InputError(`"${text}" must have the form git:REV:PATH, as in git:main:bot`);
  const repository = Repository.around(process.cwd());
  if (!repository)
    throw new InputError(`"${text}" needs a git repository, and ${process.cwd()} is in none`);
  const origin = repository.findCommit(revision);
  if (!origin) throw unknownRevision(repository, revision);
  const { top } = repository;
  const root = topOf(repository, origin.commit);
  for (const location of locationsFor(given, top)) {
    if (!isWithin(top, location))
      throw new InputError(`"${given}" leads out of the repository at ${top}`);
    const place = findPlace(root, location);
    if (place) return { revision, origin, location, root, place };
  }
  const wanted = path.relative(top, locationsFor(given, top)[0] ?? top);
  throw new InputError(
    `the repository at ${top} has no file or folder "${wanted}" at "${revision}"`,
    'not-found',
  );
}

/** Its target is not checked out, so it would pass for a broken link and be skipped. On disk it is refused. */
function refuseLinkOut({ root, place }: BotAtRevision, link: string): void {
  const target = findPlace(root, link);
  const folder = locationOf(place);
  if (target && !target.isFolder && !isWithin(folder, locationOf(target)))
    throw new InputError(
      `${path.relative(folder, link)} is a link that leads out of the bot's folder`,
    );
}

/** Returns where the bot is in `scratch`. */
function checkOut(bot: BotAtRevision, scratch: string, budget: FileBudget): string {
  const write = ({ repository, commit, path: below }: Place, folder: string) => {
    const entries = repository
      .listBelow(commit, below, { sizes: true })
      .filter((entry) => !isSkipped(entry.path.slice(below.length)));
    const ofKind = (kind: Entry['kind']) => entries.filter((entry) => entry.kind === kind);
    for (const { size } of entries) {
      budget.addFile();
      budget.addBytes(size);
    }
    mkdirSync(folder, { recursive: true });
    const files = [...ofKind('file'), ...ofKind('link')];
    repository.checkOut(commit, files, folder, path.join(scratch, 'index'));
    for (const entry of ofKind('submodule'))
      write(topOf(repository.openSubmodule(entry), entry.id), path.join(folder, entry.path));
    for (const { path: link } of ofKind('link'))
      if (!existsSync(path.join(folder, link))) refuseLinkOut(bot, path.join(repository.top, link));
  };
  write(bot.place, path.join(scratch, 'files'));
  return path.join(scratch, 'files', bot.place.path);
}

const isPointer = ({ bytes }: BotFile) =>
  bytes.length < MAX_POINTER_BYTES && Buffer.from(bytes).toString().startsWith(LFS_HEAD);

export function readAtRevision(bot: BotAtRevision, quotas: Quotas): BotFile[] {
  const scratch = mkdtempSync(path.join(tmpdir(), 'ludus-git-'));
  try {
    const files = readBotFiles(checkOut(bot, scratch, new FileBudget(quotas)), quotas);
    const pointer = files.find(isPointer);
    if (pointer) {
      throw new InputError(
        `"${pointer.path}" is only a pointer to a file in Git LFS; install that, and run "git lfs install"`,
      );
    }
    // A lone file that was reached by a link has the link's name.
    const name = path.basename(bot.location);
    return bot.place.isFolder ? files : files.map(({ bytes }) => ({ path: name, bytes }));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
