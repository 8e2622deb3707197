import { parseOptions } from '@ludus/match';
import { hash } from 'node:crypto';
import { expect, it } from 'vitest';
import { rowsOf } from './maps.ts';
import { rules } from './rules.ts';

const parse = (map) => parseOptions(rules.options, { map });
const CLEAN = 'O.#..\n....X\n';

it.each([
  ['map00', '90ba51eeeacd58fac98833ffda381eccb038207e8094673782ec8522a17a7944'],
  ['map01', 'f557a349eac83ee990fa1e994938cb3e407490278a7a01240ba2ee967ecfc917'],
  ['map02', 'f4faa366b2d85e716396cb9f393825c4da857699fcd9f849ad17cd83ac586230'],
])("%s is the course's file, and that file is known by its name", (name, sha256) => {
  const text = `${rowsOf(name).join('\n')}\n`;
  expect(hash('sha256', text)).toBe(sha256);
  expect(parse(text).options.map).toBe(name);
  expect(parse(name.toUpperCase()).options.map).toBe(name);
});

it.each([
  ['nothing odd', CLEAN],
  ['CRLF', 'O.#..\r\n....X\r\n'],
  ['a byte order mark', `\uFEFF${CLEAN}`],
  ['no last newline', CLEAN.trim()],
  ['blank rows and trailing spaces', '\nO.#..  \n \n....X\n\n'],
  ['lower case', CLEAN.toLowerCase()],
  ['a wall that is not ASCII', CLEAN.replace('#', '🧱')],
])('reads a map with %s', (_, text) => {
  expect(parse(text).options.map).toBe(CLEAN);
});

it.each([
  ['ragged: line 2 has 5 cells, but line 4 has 4', '\nO....\n.....\n...X\n'],
  ['with no title', `My map\n${CLEAN}`],
  ['too small: 3 by 3', 'O..\n...\n..X\n'],
  ['too small: 0 by 0', '\n'],
  ['too large: 1 by 501', `O${'.'.repeat(499)}X\n`],
  ['no start cell for O', CLEAN.replace('O', '0')],
  ['no start cell for X', CLEAN.replace('X', '.')],
  ['separators between its cells', 'O;.;.;.\n.;.;.;X\n'],
  ['not plain text', Buffer.from(CLEAN, 'utf16le').toString()],
  ['one of map00, map01, map02, or a file\'s lines of text, not "maps/mine"', 'maps/mine'],
])('refuses a map, saying "%s"', (cause, text) => {
  expect(parse(text).problem).toContain(cause);
});
