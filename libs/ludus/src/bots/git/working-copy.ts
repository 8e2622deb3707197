// The commit behind a bot that was read from disk. `git status` will not do: it overlooks ignored files and those
// marked as unchanged, and it runs commands that the repository's configuration names, which may be a student's.
// So the bytes that were read are compared with the commit's ids for them.

import { InputError, ServiceError, isSkipped, type BotFile, type Origin } from '@ludus/contracts';
import { createHash, hash } from 'node:crypto';
import { lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { Repository, type Entry } from './repository.ts';
import { LFS_HEAD } from './revision.ts';

const SHA1_DIGITS = 40;

function isBlob(id: string, content: Uint8Array | string): boolean {
  const digest = createHash(id.length === SHA1_DIGITS ? 'sha1' : 'sha256');
  return (
    digest
      .update(`blob ${Buffer.byteLength(content)}\0`)
      .update(content)
      .digest('hex') === id
  );
}

const pointerTo = (bytes: Uint8Array) =>
  `${LFS_HEAD}oid sha256:${hash('sha256', bytes)}\nsize ${bytes.length}\n`;

/** With those of its submodules, and each under its whole path on this machine. */
function listFiles(repository: Repository, commit: string, below: string): Entry[] {
  return repository
    .listBelow(commit, below)
    .filter((entry) => !isSkipped(entry.path.slice(below.length)))
    .flatMap((entry) => {
      if (entry.kind !== 'submodule')
        return { ...entry, path: path.join(repository.top, entry.path) };
      return listFiles(repository.openSubmodule(entry), entry.id, '');
    });
}

/** A link that is read leads to another of the bot's files, which is compared in its turn. */
function isAsCommitted({ kind, id, path: file }: Entry, bytes: Uint8Array | undefined): boolean {
  if (kind !== 'link') return !!bytes && (isBlob(id, bytes) || isBlob(id, pointerTo(bytes)));
  const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  return isLink && isBlob(id, readlinkSync(file));
}

/** Undefined unless the commit that is checked out around it has some of it. `files` were read from `location`. */
export function findOrigin(location: string, files: readonly BotFile[]): Origin | undefined {
  const real = realpathSync.native(location);
  const isFolder = statSync(real).isDirectory();
  const repository = Repository.around(isFolder ? real : path.dirname(real), { offline: true });
  try {
    const head = repository?.findCommit('HEAD');
    if (!repository || !head) return undefined;
    const entries = listFiles(repository, head.commit, path.relative(repository.top, real));
    if (entries.length === 0) return undefined;
    // A lone file that was reached by a link has the link's name, so its own path is used.
    const read = new Map(
      files.map((file) => [isFolder ? path.join(real, file.path) : real, file.bytes]),
    );
    const committed = new Set(entries.map((entry) => entry.path));
    const isExact =
      [...read.keys()].every((file) => committed.has(file)) &&
      entries.every((entry) => isAsCommitted(entry, read.get(entry.path)));
    return isExact ? head : { ...head, modified: true };
  } catch (error) {
    // A bot plays just as well without git, or from a repository that git refuses.
    if (error instanceof InputError || error instanceof ServiceError) return undefined;
    throw error;
  }
}
