import { IDLER, fruitbots, pack } from '#test/arena.ts';
import { botFiles, tempFolder } from '#test/files.ts';
import { readQuotas } from '@ludus/contracts';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { crc32, deflateRawSync, gzipSync } from 'node:zlib';
import tar from 'tar-stream';
import { describe, expect, it } from 'vitest';
import { packUpload } from './pack-upload.ts';
import { packBot } from './package.ts';
import { readSubmissions } from './submissions.ts';

const LINK = Symbol('a link');
const SMALL = readQuotas({ LUDUS_MAX_BOT_MB: '1', LUDUS_MAX_BOT_FILES: '3' });
const TWO_MB = Buffer.alloc(2 * 2 ** 20);

function tarOf(files) {
  const packer = tar.pack();
  for (const [name, content] of Object.entries(files)) {
    if (content === LINK) packer.entry({ name, type: 'symlink', linkname: 'elsewhere' });
    else if (name.endsWith('/')) packer.entry({ name, type: 'directory' });
    else packer.entry({ name }, content);
  }
  packer.finalize();
  return buffer(packer);
}

/** Written out here, as no zip tool makes bad archives. `claims` replaces true figures. */
function zipOf(files, claims = {}) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [name, content] of Object.entries(files)) {
    const bytes = Buffer.from(content === LINK ? 'elsewhere' : content);
    const [label, data] = [Buffer.from(name), deflateRawSync(bytes)];
    const { checksum = crc32(bytes), size = bytes.length, flags = 0 } = claims;
    const shared = Buffer.concat([
      Buffer.from([20, 0, flags, 0, 8, 0]),
      words(0, checksum, data.length, size, label.length),
    ]);
    const mode = (content === LINK ? 0o120777 : 0o100644) << 16;
    entries.push(Buffer.concat([words(0x04034b50), shared, label, data]));
    directory.push(words(0x02014b50), Buffer.from([20, 3]), shared, Buffer.alloc(6));
    directory.push(words(mode, offset), label);
    offset += entries.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  const end = words(0x06054b50, 0, entries.length * 0x10001, listing.length, offset);
  return Buffer.concat([...entries, listing, end, Buffer.alloc(2)]);
}

const FORMATS = [
  ['zip', zipOf],
  ['tar', tarOf],
  ['tar.gz', async (files) => gzipSync(await tarOf(files))],
];

const packSmall = (files) => packBot(fruitbots, botFiles(files), {}, SMALL);

describe.each(FORMATS)('a %s archive', (ending, archiveOf) => {
  const file = `team.${ending}`;

  it('has the hash of its folder, wrapped or not, and its own name', async () => {
    const { hash } = await pack({ 'é.js': IDLER, 'data/book.txt': 'x' });
    const flat = { './': '', './é.js': IDLER, './data/book.txt': 'x' };
    const wrapped = {
      '._work': '',
      '__MACOSX/work/._a': '',
      'work/.git/link': LINK,
      'work/e\u0301.js': IDLER,
      'work\\data\\book.txt': 'x',
    };
    for (const files of [flat, wrapped]) {
      const given = { [file]: await archiveOf(files) };
      expect((await pack(given)).hash).toBe(hash);
      const upload = { files: botFiles(given), settings: {} };
      expect((await packUpload(fruitbots, upload, readQuotas({}))).name).toBe('team');
    }
  });

  it.each([
    ['..', { 'a/../../up.js': '' }, /"a\/\.\.\/\.\.\/up\.js" leads out/],
    ['an absolute path', { '/etc/a.js': '' }, /"\/etc\/a\.js" leads out/],
    ['a link', { 'a.js': IDLER, notes: LINK }, /"notes" is a link/],
    ['too many bytes', { zeros: TWO_MB }, /"zeros".*LUDUS_MAX_BOT_MB/],
    ['too many files', { a: '', b: '', c: '', d: '' }, /"d".*LUDUS_MAX_BOT_FILES/],
    ['a file that is a folder too', { a: '', 'a/b.js': '' }, /"a" is both/],
  ])('is refused for %s', async (_name, files, message) => {
    await expect(packSmall({ [file]: await archiveOf(files) })).rejects.toThrow(message);
  });

  it('is refused when cut short', async () => {
    const whole = await archiveOf({ 'a.js': IDLER.repeat(40) });
    await expect(packSmall({ [file]: whole.subarray(0, whole.length / 3) })).rejects.toMatchObject({
      code: 'invalid',
      message: expect.stringMatching(/cannot read .*"team\./),
    });
  });
});

describe('an archive that misleads', () => {
  it.each([
    ['a size', () => zipOf({ zeros: TWO_MB }, { size: 9 }), /"zeros".*too many bytes/],
    ['a checksum', () => zipOf({ 'a.js': IDLER }, { checksum: 1 }), /"a\.js".*damaged/],
    ['a password', () => zipOf({ 'a.js': IDLER }, { flags: 1 }), /needs a password/],
    ['its format', () => 'Rar!\x1a\x07\x00', /RAR format.*use zip/],
    ['being one', () => IDLER, /not a zip, tar or tar\.gz/],
    [
      'padding',
      async () => gzipSync(Buffer.concat([await tarOf({}), TWO_MB, TWO_MB, TWO_MB])),
      /LUDUS_MAX_BOT_MB/,
    ],
    [
      'nesting',
      () => [1, 2, 3, 4].reduce((inner) => zipOf({ 'in.zip': inner }), zipOf({})),
      /nested at most/,
    ],
  ])('by %s is refused', async (_name, make, message) => {
    await expect(packSmall({ 'team.zip': await make() })).rejects.toThrow(message);
  });
});

describe("a class's submissions", () => {
  async function read(location) {
    const found = {};
    for await (const { name, files, problem } of readSubmissions(location, SMALL))
      found[name] = problem ?? files.map((file) => file.path);
    return found;
  }
  const archived = async (archiveOf, files) =>
    path.join(tempFolder({ class: await archiveOf(files) }), 'class');

  const WORK = {
    'week 3/.DS_Store': '',
    'week 3/README.md': '',
    'week 3/ann/main.c': '',
    'week 3/bo.py': '',
    'week 3/bo.c': '',
    'week 3/ann/lib/aid.c': '',
    'week 3/cy.zip': zipOf({ 'work/a.py': '', 'work/b.py': '' }),
    'week 3/di_123_file/upload.zip': zipOf({ 'app.java': '' }),
    'week 3/ed.zip': zipOf({ '../up': '' }),
    'week 3/flo/zeros': TWO_MB,
  };
  const EXPECTED = {
    ann: ['lib/aid.c', 'main.c'],
    'bo.c': ['bo.c'],
    'bo.py': ['bo.py'],
    cy: ['a.py', 'b.py'],
    di_123_file: ['app.java'],
    ed: expect.stringContaining('"../up" leads out'),
    flo: expect.stringContaining('LUDUS_MAX_BOT_MB'),
    gus: expect.stringContaining('is a link'),
  };

  it('come from a folder, each bad one failing alone', async () => {
    const folder = tempFolder(WORK);
    symlinkSync('ann', path.join(folder, 'week 3', 'gus'));
    expect(await read(folder)).toEqual(EXPECTED);
  });

  it.each(FORMATS)('come alike from a %s archive', async (_ending, archiveOf) => {
    const files = { ...WORK, 'week 3/gus': LINK, 'week 3/hal/': '', '../stray.py': '' };
    expect(await read(await archived(archiveOf, files))).toEqual({
      ...EXPECTED,
      hal: 'it has no files',
      '../stray.py': expect.stringContaining('leads out'),
    });
  });

  it.each([
    [{ 'ann/Makefile': '', 'ann/a.c': '' }, ['Makefile', 'a.c']],
    [{ 'ann/bot.py': '' }, ['bot.py']],
  ])('may be those of one student: %j', async (files, expected) => {
    expect(await read(tempFolder(files))).toEqual({ ann: expected });
  });

  it('are not one source file', async () => {
    const file = path.join(tempFolder({ 'a.py': '' }), 'a.py');
    await expect(read(file)).rejects.toThrow('neither a folder nor an archive');
  });
});
