import type { OptionSpec } from '@ludus/match';
import { EDU, letterOf, type Dialect } from './dialects.ts';

export const EMPTY = '.';
export const MAX_SIDE = 500;

/** A row and a column, from 0 at the top left. */
export type Cell = readonly [row: number, column: number];

function openMap(height: number, width: number, ...starts: [Cell, Cell]): string {
  const rows = Array.from({ length: height }, () => new Array<string>(width).fill(EMPTY));
  starts.forEach(([row, column], seat) => rows[row]?.splice(column, 1, letterOf(seat)));
  return rows.map((row) => `${row.join('')}\n`).join('');
}

const STANDARD_MAPS = new Map([
  ['map00', openMap(15, 17, [8, 2], [12, 14])],
  ['map01', openMap(24, 40, [3, 3], [19, 32])],
  ['map02', openMap(100, 99, [69, 70], [29, 30])],
]);

const EDU_MAPS = new Map([
  ['map00', openMap(15, 20, [2, 9], [12, 9])],
  ['map01', openMap(30, 40, [3, 4], [26, 32])],
  ['map02', openMap(100, 99, [71, 70], [25, 25])],
]);

const standardMaps = (dialect: string | undefined) => (dialect === EDU ? EDU_MAPS : STANDARD_MAPS);

/** The rows of a standard map, or of text that has been through `parseMap`. */
export function rowsOf(map: string, dialect: Dialect): string[] {
  return (standardMaps(dialect).get(map) ?? map).trimEnd().split('\n');
}

interface MapProblem {
  readonly problem: string;
  readonly tooSmall?: true;
}

/** As a spreadsheet saves it. Read as walls, the separators would make quite another map. */
const SEPARATED_ROW = /^[^\s,;]([\s,;][^\s,;])+$/;

/** Whether it is written in 01-edu's letters, which are walls in a map that has an O or an X. */
export const isAnfield = (text: string) =>
  /[@a]/.test(text) && /[$s]/.test(text) && /^[.@a$s\s]*$/.test(text);

/** Tidies a map file, and writes its start cells as O and X. Start cells are not looked for, since a solo game needs only one. */
export function parseMap(text: string): { readonly map: string } | MapProblem {
  if (text.includes('\0'))
    return { problem: 'the map is not plain text; save it as ASCII or UTF-8' };
  const lettered = isAnfield(text) ? text.replace(/[@a]/g, 'O').replace(/[$s]/g, 'X') : text;
  const lines = lettered
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/)
    .map((line, index) => ({ number: index + 1, cells: line.trimEnd() }))
    .filter(({ cells }) => cells !== '');
  // Bots count bytes and split at spaces, so a wall must be one visible ASCII character.
  const rows = lines.map(({ cells }) =>
    cells.replace(/[ox]/g, (letter) => letter.toUpperCase()).replace(/[^!-~]/gu, '#'),
  );
  const isSeparated = (row: string, index: number) =>
    [row, lines[index]?.cells ?? ''].some((spelling) => SEPARATED_ROW.test(spelling));
  if (rows.length > 0 && rows.every(isSeparated))
    return { problem: 'the map has separators between its cells; write each row without them' };
  const [height, width] = [rows.length, rows[0]?.length ?? 0];
  const odd = rows.findIndex((row) => row.length !== width);
  if (odd >= 0) {
    const line = (index: number) => `line ${lines[index]?.number ?? 0}`;
    return {
      problem: `the map is ragged: ${line(0)} has ${width} cells, but ${line(odd)} has ${rows[odd]?.length ?? 0} (a map is rows of equal length, with no title)`,
    };
  }
  const size = `${height} by ${width} cells`;
  // On less, the generator would never come up with a piece.
  if (Math.max(height, width) < 4) {
    return { problem: `the map is too small: ${size}, and one side needs 4`, tooSmall: true };
  }
  if (Math.max(height, width) > MAX_SIDE) {
    return { problem: `the map is too large: ${size}, and the limit is ${MAX_SIDE} each way` };
  }
  return { map: `${rows.join('\n')}\n` };
}

export const mapOption: OptionSpec = {
  kind: 'file',
  summary:
    "one of the course's maps, or your own: rows of . with O and X, or @ and $, to start from",
  names: [...STANDARD_MAPS.keys()],
  default: 'map00',
  normalise(text, dialect) {
    const parsed = parseMap(text);
    if ('problem' in parsed) return parsed;
    if (dialect === EDU && !/^[.OX\n]*$/.test(parsed.map))
      return { problem: `${EDU}'s maps have no walls: only . and the start cells @ and $` };
    const missing = [0, 1].find((seat) => !parsed.map.includes(letterOf(seat)));
    if (missing !== undefined) {
      const letter = letterOf(missing, dialect === EDU ? EDU : undefined);
      return { problem: `the map has no start cell for ${letter}` };
    }
    const [name] = [...standardMaps(dialect)].find(([, map]) => map === parsed.map) ?? [];
    return { value: name ?? parsed.map };
  },
};
