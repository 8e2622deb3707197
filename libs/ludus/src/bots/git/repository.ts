// Asks the machine's git about a repository. No shell is involved, and what a user typed is never an option or a pattern.

import {
  CommitId,
  InputError,
  MAX_BRANCH_LENGTH,
  ServiceError,
  type Origin,
} from '@ludus/contracts';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

/** Git sets GIT_DIR and the like for its hooks. Run from one, every call would use that hook's repository and index. */
const ENVIRONMENT = {
  GIT_DIR: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_PREFIX: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_LITERAL_PATHSPECS: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_TERMINAL_PROMPT: '0',
};

/** A partial clone fetches what it lacks, by a command that its own configuration may name. */
const OFFLINE = { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1' };

/** So that an index of our own starts no hook or daemon, and leaves nothing in the repository. */
const PLAIN_INDEX = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=',
  'core.splitIndex=false',
  'core.sparseCheckout=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

const KINDS: Record<string, Entry['kind']> = {
  '040000': 'folder',
  '120000': 'link',
  '160000': 'submodule',
};

export interface Entry {
  readonly kind: 'file' | 'folder' | 'link' | 'submodule';
  readonly id: string;
  readonly path: string;
  /** 0 unless sizes were asked for. */
  readonly size: number;
}

export type Commit = Pick<Origin, 'branch'> & { readonly commit: string };

interface Call {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string;
}

export class Repository {
  /** With `offline` it is safe to read a stranger's repository, but not to call `checkOut`, which runs its filters. */
  private constructor(
    readonly top: string,
    private readonly offline: boolean,
  ) {}

  /** `folder` is a real path. */
  static around(folder: string, { offline = false } = {}): Repository | undefined {
    if (existsSync(path.join(folder, '.git'))) return new Repository(folder, offline);
    const above = path.dirname(folder);
    return above === folder ? undefined : Repository.around(above, { offline });
  }

  get isShallow(): boolean {
    return this.ask(['rev-parse', '--is-shallow-repository']) === 'true';
  }

  /** Undefined if there is no such commit. */
  findCommit(revision: string): Commit | undefined {
    if (/^-|\0/.test(revision)) return undefined;
    const verify = (...words: string[]) => this.run(['rev-parse', '--verify', '--quiet', ...words]);
    const found = verify(`${revision}^{commit}`);
    // Status 1 is for a revision that is unknown, and 128 also for a repository that cannot be used.
    if (found.status === 128) this.ask(['rev-parse', '--git-dir']);
    const { data: commit } = CommitId.safeParse(found.stdout.trim());
    if (found.status !== 0 || commit === undefined) return undefined;
    const reference = verify('--symbolic-full-name', revision).stdout;
    const [, branch] = /^refs\/(?:heads|remotes)\/(.+)\n$/s.exec(reference) ?? [];
    return { commit, ...(branch && branch.length <= MAX_BRANCH_LENGTH && { branch }) };
  }

  /** Throws unless the submodule is checked out, and has the commit that its entry names. */
  openSubmodule({ path: place, id }: Entry): Repository {
    const top = path.join(this.top, place);
    const submodule = new Repository(top, this.offline);
    if (existsSync(path.join(top, '.git')) && submodule.findCommit(id)) return submodule;
    throw new InputError(
      `the submodule "${place}" is not here with its commit ${id.slice(0, 7)}; run "git submodule update --init", or "git fetch" in it`,
    );
  }

  /** What stands at one path from the top. */
  findEntry(commit: string, place: string): Entry | undefined {
    return this.list([commit, '--', place]).find((entry) => entry.path === place);
  }

  /** All but folders, at or below a path from the top. */
  listBelow(commit: string, place: string, { sizes = false } = {}): Entry[] {
    return this.list(['-r', ...(sizes ? ['--long'] : []), commit, '--', place || '.']);
  }

  readLink({ id }: Entry): string {
    return this.ask(['cat-file', 'blob', id]);
  }

  /**
   * Writes these files below `folder` as a checkout of the commit would, with its line endings and filters.
   * `git archive` would leave out or rewrite some. `index` is a path for git's own use.
   */
  checkOut(commit: string, entries: readonly Entry[], folder: string, index: string): void {
    const GIT_DIR = this.ask(['rev-parse', '--absolute-git-dir']);
    const call = { cwd: folder, env: { GIT_DIR, GIT_WORK_TREE: folder, GIT_INDEX_FILE: index } };
    this.ask([...PLAIN_INDEX, 'read-tree', commit], call);
    const input = entries.map((entry) => `${entry.path}\0`).join('');
    this.ask([...PLAIN_INDEX, 'checkout-index', '-z', '--stdin'], { ...call, input });
  }

  private list(words: readonly string[]): Entry[] {
    const lines = this.ask(['ls-tree', '-z', '--full-tree', ...words]).split('\0');
    return lines.slice(0, -1).map((line) => {
      const tab = line.indexOf('\t');
      const [mode = '', , id = '', size] = line.slice(0, tab).split(/ +/);
      return {
        kind: KINDS[mode] ?? 'file',
        id,
        path: line.slice(tab + 1),
        size: Number(size) || 0,
      };
    });
  }

  private ask(words: readonly string[], call?: Call): string {
    const { status, stdout, stderr } = this.run(words, call);
    if (status === 0) return stdout.replace(/\n$/, '');
    throw new InputError(`git cannot read the repository at ${this.top}: ${stderr.trim()}`);
  }

  private run(words: readonly string[], { cwd = this.top, env, input }: Call = {}) {
    const ended = spawnSync('git', words, {
      cwd,
      env: { ...process.env, ...ENVIRONMENT, ...(this.offline && OFFLINE), ...env },
      input,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    const error: NodeJS.ErrnoException | undefined = ended.error;
    if (error?.code === 'ENOENT')
      throw new ServiceError('git is not installed (on Debian or Ubuntu: apt install git)');
    // One that fails before it has read its input says why itself.
    if (error && error.code !== 'EPIPE')
      throw new ServiceError(`git cannot be run: ${error.message}`);
    return ended;
  }
}
