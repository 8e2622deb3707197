import { botFiles, tempFolder } from '#test/files.ts';
import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { writeBotFiles } from './files.ts';

it.each(['.git/config', 'source/.GIT/config', '.Git'])('writes nothing beside %s', (file) => {
  const folder = tempFolder();
  const files = botFiles({ '.gitignore': '', 'bot.js': '', [file]: '' });
  expect(() => writeBotFiles(folder, files)).toThrow(`git could take "${file}" for its own`);
  expect(readdirSync(folder)).toEqual([]);
  writeBotFiles(folder, files.slice(0, 2));
  expect(readdirSync(folder).sort()).toEqual(['.gitignore', 'bot.js']);
});
