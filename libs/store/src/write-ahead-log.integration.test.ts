import { tempFolder } from '#test/files.ts';
import { inMemory } from '@ludus/contracts';
import { buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import which from 'which';
import { Store, sqliteFileIn } from './store.ts';

it('keeps the log short, though SQLite starts no checkpoint', async () => {
  const dataFolder = tempFolder();
  const store = await Store.open({ dataFolder });
  onTestFinished(() => store.close());
  const file = sqliteFileIn(dataFolder);
  const sizes = [];
  for (let count = 0; count < 16; count++) {
    await store.packages.add(String(count), inMemory(Buffer.alloc(2 ** 20)));
    sizes.push(statSync(`${file}-wal`).size / 2 ** 20);
  }
  expect(Math.max(...sizes)).toBeLessThan(6);
  expect(statSync(file).size / 2 ** 20).toBeGreaterThan(10);
});

const MAPPED_BYTES = 37 * 4096;

// A checkpoint unmaps the database just after it has read the log's length. This has another process write then.
const INTRUDER = `#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
int munmap(void *start, size_t length) {
  if (length == ${MAPPED_BYTES} && unlink("armed") == 0) system(getenv("WRITE"));
  return syscall(SYS_munmap, start, length);
}`;

const RACE = `import Libsql from 'libsql';
import { writeFileSync } from 'node:fs';
import { WriteAheadLog } from './write-ahead-log.ts';

const [, , file, role] = process.argv;
const [ours, other] = [new Libsql(file), new Libsql(file)];
if (role === 'intrude') {
  ours.exec('insert into late values (1)');
  process.exit();
}
const fill = (bytes) => other.exec('insert into bulk values (zeroblob(' + bytes + '))');
const copyLog = (mode) => other.exec('pragma wal_checkpoint(' + mode + ')');
ours.exec('pragma journal_mode = wal; create table late (x); create table bulk (x)');
const log = new WriteAheadLog(ours, file, 1000);
fill(200000);
copyLog('truncate');
ours.exec('pragma mmap_size = ${MAPPED_BYTES}');
ours.prepare('select * from bulk').all();
fill(50000);
copyLog('passive');

writeFileSync('armed', '');
if (role === 'sqlite') ours.exec('pragma wal_checkpoint(passive)');
else log[role]();

other.exec('insert into late values (2)');
fill(400000);
copyLog('truncate');
console.log(new Libsql(file).prepare('select * from late').all().length);`;

const canIntrude = process.platform === 'linux' && which.sync('gcc', { nothrow: true });

describe.runIf(canIntrude || process.env.CI)("another process's write in mid-checkpoint", () => {
  const cwd = tempFolder({ 'intruder.c': INTRUDER });
  const libsql = createRequire(import.meta.url).resolve('libsql');
  beforeAll(() => {
    execFileSync('gcc', ['-shared', '-fPIC', '-o', 'intruder.so', 'intruder.c'], { cwd });
    buildSync({
      stdin: { contents: RACE, resolveDir: import.meta.dirname },
      outfile: path.join(cwd, 'race.cjs'),
      bundle: true,
      platform: 'node',
      alias: { libsql },
      external: [libsql],
    });
  });

  function race(role) {
    const file = `${role}.db`;
    const env = {
      LD_PRELOAD: './intruder.so',
      WRITE: `"${process.execPath}" race.cjs ${file} intrude && : >${role}.written`,
    };
    const rows = Number(execFileSync(process.execPath, ['race.cjs', file, role], { cwd, env }));
    return { written: existsSync(path.join(cwd, `${role}.written`)), rows };
  }

  // Once this fails, libsql has SQLite's fix, and can be left to checkpoint by itself.
  it("makes SQLite's own lose the next one", () => {
    expect(race('sqlite')).toEqual({ written: true, rows: 1 });
  });

  it.each(['close', 'truncate'])('loses nothing in that of %s', (role) => {
    expect(race(role)).toEqual({ written: true, rows: 2 });
  });
});
