import { botFiles } from '#test/files.ts';
import { bundledGame } from '#test/games.ts';
import { expect, it } from 'vitest';
import { packBot, seal } from './package.ts';

const pack = (files, settings = {}, game = 'filler') =>
  packBot(bundledGame(game), botFiles(files), settings);

const MAIN = 'int main() {}\n';
const ANFIELD = 'if input().startswith("Anfield"): pass\n';
const PLATEAU = 'if input().startswith("Plateau"): pass\n';

it.each([
  ['a header', { 'a.py': ANFIELD }, '01-edu'],
  ['the other header', { 'a.py': PLATEAU }, '42'],
  ['letters', { 'a.py': 'mine = "@a" if first else "$s"' }, '01-edu'],
  ['the other letters', { 'a.c': `${MAIN}char l[] = { 'O', 'X' };` }, '42'],
  ['French names', { 'a.c': `${MAIN}struct Plateau; char l[] = { '@', '$' };` }, '01-edu'],
  [
    'a French file and message',
    { 'a.c': `#include "Plateau.h"\n${MAIN}char *e = "Plateau vide", l[] = { '@', '$' };` },
    '01-edu',
  ],
  ['a file of settings', { 'main.rs': 'fn main() {}', 'config.rs': 'H = "Anfield "' }, '01-edu'],
  ['a long string', { 'a.py': `${PLATEAU}book = "${'\\n'.repeat(4e6)}"` }, '42'],
  ['letters of both', { 'a.c': `${MAIN}char me = "OX"[0], l[] = { '@', '$' };` }, undefined],
  [
    'another language',
    { 'main.c': `int main() { getchar(); } char l[] = "@$";`, 'display/show.py': PLATEAU },
    '01-edu',
  ],
  ['a name', { 'a.py': 'anfield = input()' }, '01-edu'],
  ['comments', { 'a.py': `"""Not 'Anfield'."""\n# nor "Anfield"\n${PLATEAU}` }, '42'],
  ['comments in C', { 'a.c': `${MAIN}/* "Anfield" */ // '@' '$'` }, undefined],
  ['a module', { 'main.py': 'import board', 'board.py': ANFIELD }, '01-edu'],
  ['a C header', { 'a.c': MAIN, 'a.h': '#define BOARD "Plateau"' }, '42'],
  ['a visualizer', { 'main.py': 'input()', 'visualizer/draw.py': ANFIELD }, undefined],
  ["the shell's arguments", { 'a.sh': '#!/bin/sh\nexec cat "$@"' }, undefined],
  ['both headers', { 'a.py': ANFIELD + PLATEAU }, undefined],
  ['its settings', { 'a.py': ANFIELD, 'bot.yaml': 'dialect: 42' }, '42'],
  ['the chosen file', { 'a.py': ANFIELD, 'b.py': PLATEAU, 'bot.yaml': 'files: a.py' }, '01-edu'],
  ['the JSON protocol', { 'a.py': ANFIELD, 'bot.yaml': 'protocol: json' }, undefined],
])("reads a bot's dialect given %s", async (_, files, dialect) => {
  expect((await pack(files)).manifest.dialect).toBe(dialect);
});

it("gives a bot that shows 42's dialect the hash that it had without one", async () => {
  const { manifest, files, hash } = await pack({ 'a.py': PLATEAU });
  const { dialect, ...before } = manifest;
  expect([dialect, hash]).toEqual(['42', seal({ manifest: before, files }).hash]);
});

it('refuses a dialect that the game does not have', async () => {
  const files = { 'a.py': 'input()' };
  await expect(pack(files, { dialect: '1337' })).rejects.toThrow('(it has: 42, 01-edu)');
  await expect(pack(files, { dialect: '42' }, 'uno')).rejects.toThrow('(it has: none)');
});
