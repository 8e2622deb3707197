import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

let root;

export function removeTempFolders() {
  if (root) rmSync(root, { recursive: true, force: true });
  root = undefined;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** Holds these files, and is removed after the test file. */
export function tempFolder(files = {}) {
  root ??= realpathSync(mkdtempSync(path.join(tmpdir(), 'ludus-test-')));
  return writeFiles(mkdtempSync(path.join(root, 'folder-')), files);
}

export const botFiles = (files) =>
  Object.entries(files).map(([name, content]) => ({ path: name, bytes: Buffer.from(content) }));
