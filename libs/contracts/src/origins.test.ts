import { expect, it } from 'vitest';
import { Note, mergeOrigins } from './origins.ts';

const exact = { commit: 'a', branch: 'main' };
const modified = { commit: 'b', branch: 'idea', modified: true };

it.each([
  ['keeps the first exact commit', exact, { commit: 'c' }, exact],
  ['keeps an exact commit over a modified one', exact, modified, exact],
  ['takes the commit that came after the edit', modified, { commit: 'c' }, { commit: 'c' }],
  ['fills in a commit', { note: 'old' }, modified, { ...modified, note: 'old' }],
  ['replaces a note', { ...exact, note: 'old' }, { note: 'new' }, { ...exact, note: 'new' }],
  ['takes an empty note for none', { note: 'old' }, { note: '' }, { note: 'old' }],
  ['has nothing where nothing is known', undefined, { note: '' }, undefined],
])('%s', (_, known, given, merged) => {
  expect(mergeOrigins(known, given)).toStrictEqual(merged);
});

it('makes one line of a note, and refuses one that cannot be kept', () => {
  expect(Note.parse(' Look deeper\r\n\r\nIt pays.\n')).toBe('Look deeper It pays.');
  const notes = ['x'.repeat(500), 'x'.repeat(501), 'a\0'];
  expect(notes.map((note) => Note.safeParse(note).success)).toEqual([true, false, false]);
});
