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
  ['a title that reads as a header', 'Students\n\nid,name\n1,Ada Lovelace\n2,Émile Borel\n'],
  ['such a title in a wide row', 'Students;;\nid;name;\n1;Ada Lovelace;\n2;Émile Borel;\n'],
  ['such a title over one column', 'Members\nName\nAda Lovelace\nÉmile Borel\n'],
  ['cells that read as headings', 'name,role\nAda Lovelace,member\nÉmile Borel,student\n'],
  ['such cells under no heading', 'id,name,\n1,Ada Lovelace,student\n2,Émile Borel,member\n'],
  ['such cells beside students', 'student,\nAda Lovelace,member\nÉmile Borel,member\n'],
  ['a title over students', 'Class 4b\nStudents\nStudent\nAda Lovelace\nÉmile Borel\n'],
  ['a comment with commas', 'id,name\n1,Ada Lovelace\n# ill, back, in May\n2,Émile Borel\n'],
  ['its header spelt anew', 'name,email\nAda Lovelace,a\nName,E-mail\nÉmile Borel,b\n'],
  ['a total among the names', 'name,marks\nAda Lovelace,7\nÉmile Borel,8\nTotal,15\n'],
  ['an average in letters', 'name,grade\nAda Lovelace,A\nÉmile Borel,C\nClass average,B\n'],
  ['a total beside them', 'id,name,marks\n1,Ada Lovelace,7\n2,Émile Borel,8\nAVERAGE:,,7.5\n'],
  ['a total under plain lines', 'Ada Lovelace\nÉmile Borel\n\nTotal: 2 students\n'],
])('reads %s', async (_, text) => {
  expect(await readClassList(text)).toEqual(['Ada Lovelace', 'Émile Borel']);
});

it('keeps commas under a lone header, takes a column, and reads its own output', async () => {
  expect(await readClassList('name\nHopper, Grace\n"Borel, E"')).toEqual([
    'Hopper, Grace',
    'Borel, E',
  ]);
  expect(await readClassList('name,Matrikel-Nr.\nAda,007\n', 'matrikel nr')).toEqual(['007']);
  expect(await readClassList("name,role\n'=1+1,member\n")).toEqual(['=1+1']);
});

it('keeps names that only start like a total', async () => {
  expect(await readClassList('Total Recall\ntotal-2\n')).toEqual(['Total Recall', 'total-2']);
});

it('takes every line below "name" for a name', async () => {
  expect(await readClassList('name\nstudent\nuser\nbob\n')).toEqual(['student', 'user', 'bob']);
});

it.each([
  ['alice\nbob\nuser\ncarol\n', 'line 3: it reads as a header'],
  ['Ada\nBob\nCy\nDi\nStudent\nEd\n', 'line 5: it reads as a header'],
  ['Ada\nHopper, Grace\n', 'line 2: it has several cells'],
  ['id,name\n1,Hopper, Grace\n', 'line 2: it has 3 cells'],
  ['id,name\n1,Ada\n\n2,\n', 'line 4: a name cannot be empty'],
  ['id,name\n1,"Ada\n2,Grace\n', 'quote'],
  ['\ufffdmile\n', 'UTF-8'],
  ['Ada\u001b[2J\n', 'control character'],
  ['name\n', 'no names'],
])('refuses %j', async (text, cause) => {
  await expect(readClassList(text)).rejects.toThrow(cause);
});
