// Real repositories, made by the machine's git with none of its user's configuration.

import { execFileSync } from 'node:child_process';
import { tempFolder, writeFiles } from './files.ts';

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];

/** `commit` writes files, commits everything, and returns the commit's id. */
export function repositoryAt(top) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...words) =>
    execFileSync('git', [...IDENTITY, ...words], { cwd: top, env, stdio: 'pipe' })
      .toString()
      .trim();
  function commit(files = {}) {
    writeFiles(top, files);
    git('add', '--all');
    git('commit', '--allow-empty', '--message', 'A change');
    return git('rev-parse', 'HEAD');
  }
  return { top, git, commit };
}

/** On the branch `main`, whose `first` commit has these files. */
export function tempRepository(files, ...flags) {
  const repository = repositoryAt(tempFolder());
  repository.git('init', '--initial-branch', 'main', ...flags);
  return { ...repository, first: repository.commit(files) };
}
