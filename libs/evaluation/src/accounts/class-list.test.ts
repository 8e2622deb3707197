import { expect, it } from 'vitest';
import { readClassList } from './class-list.ts';

it.each([
  ['plain lines', '\ufeffAda  Lovelace\r\n\r\n# absent\r\n E\u0301mile Borel \r\n'],
  ['old line ends', 'Ada Lovelace\rÉmile Borel'],
  ['empty columns around the names', ';Ada Lovelace;;\n;;;\n;"Émile Borel";;\n'],
  ['a title and a header', 'Class 4b;\n\nId;NAME \n1;Ada Lovelace\nId;Name\n2;Émile Borel\n;\n'],
  ["Excel's separator line", 'sep=|\nemail|Student\na@b.c|Ada Lovelace\nd@e.f|Émile Borel\n'],
  ['a name in two parts', 'Last name\tFirst name\nLovelace\tAda\nBorel\tÉmile\n'],
  ['a surname called name', '"Name","First name"\n"Lovelace","Ada"\n"Borel","Émile"\n'],
])('reads %s', (_, text) => {
  expect(readClassList(text)).toEqual(['Ada Lovelace', 'Émile Borel']);
});

it('keeps commas under a lone header, takes a column, and reads its own output', () => {
  expect(readClassList('name\nHopper, Grace\n"Borel, E"')).toEqual(['Hopper, Grace', 'Borel, E']);
  expect(readClassList('name,Matrikel-Nr.\nAda,007\n', 'matrikel nr')).toEqual(['007']);
  expect(readClassList("name,role\n'=1+1,member\n")).toEqual(['=1+1']);
});

it.each([
  ['Ada\nHopper, Grace\n', 'line 2 has several cells'],
  ['id,name\n1,Hopper, Grace\n', 'line 2 has more cells'],
  ['id,name\n1,Ada\n\n2,\n', 'line 4: a name cannot be empty'],
  ['id,name\n1,"Ada\n2,Grace\n', 'quote'],
  ['\ufffdmile\n', 'UTF-8'],
  ['Ada\u001b[2J\n', 'control character'],
  ['name\n', 'no names'],
])('refuses %j', (text, cause) => {
  expect(() => readClassList(text)).toThrow(cause);
});
