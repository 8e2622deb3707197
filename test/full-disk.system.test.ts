import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { freshPostgres, hasPostgres, queryPostgres } from './backends.ts';
import { botForm, callerOf } from './classroom.ts';
import { startService } from './command.ts';
import { tempFolder } from './files.ts';

const NAMESPACE = ['--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...NAMESPACE, 'true']).status === 0;
const BOT = `function make_move() {} // ${'padding '.repeat(20_000)}`;

async function serve({ env, ...options }) {
  const server = await startService('serve --jobs 1', {
    ...options,
    env: { LUDUS_SANDBOX: 'none', ...env },
  });
  onTestFinished(() => server.stop('SIGKILL'));
  return server;
}

async function expectRecovery(server, makeRoom) {
  const call = callerOf(server, {});
  const upload = () => call('admin', 'POST bots', botForm('mine', BOT));
  const readiness = async () => (await fetch(`${server.url}/readyz`)).json();
  expect((await upload()).json).toMatchObject({
    status: 507,
    detail: expect.stringContaining("the database's disk is full"),
  });
  // A class's answer has begun by then, so its last line says so.
  const form = new FormData();
  form.append('file', new Blob([BOT]), 'class/ada.js');
  const { text } = await call('admin', 'POST submissions?game=fruitbots', form);
  expect(text).toMatch(/^{"total":1}\n{"error":"the database's disk is full.*"}\n$/);
  expect(await readiness()).toEqual({ status: 'waiting', lacking: ['disk'] });
  expect((await call('admin', 'GET bots')).json.items).toEqual([]);

  await makeRoom();
  expect(await readiness()).toEqual({ status: 'ready' });
  expect((await upload()).json).toMatchObject({ name: 'mine', version: 1 });
}

describe('a server whose disk is full says so, still reads, and carries on once there is room', () => {
  it.runIf(canMount || process.env.CI)('with SQLite', async () => {
    const disk = tempFolder();
    const mount = 'mount -t tmpfs -o size=4m none "$LUDUS_DATA" && exec "$@"';
    const server = await serve({
      under: ['unshare', ...NAMESPACE, 'sh', '-c', mount, 'sh'],
      env: { LUDUS_DATA: disk },
    });
    // The disk as the server's namespace has it.
    const ballast = path.join(`/proc/${server.pid}/root`, disk, 'ballast');
    expect(() => writeFileSync(ballast, Buffer.alloc(4 * 2 ** 20))).toThrow('ENOSPC');
    await expectRecovery(server, () => rmSync(ballast));
  });

  // Its disk is every test's, so triggers raise the error in its place.
  it.runIf(hasPostgres)('with PostgreSQL', async () => {
    const url = await freshPostgres();
    const server = await serve({ env: { LUDUS_DATABASE_URL: url } });
    const failing = 'language plpgsql as $$ begin raise disk_full; end $$';
    await queryPostgres(
      url,
      `create function no_row() returns trigger ${failing};
      create function no_table() returns event_trigger ${failing};
      create trigger no_row before insert on packages execute function no_row();
      create event trigger no_table on ddl_command_start when tag in ('CREATE TABLE AS')
        execute function no_table()`,
    );
    await expectRecovery(server, () =>
      queryPostgres(url, 'drop function no_row, no_table cascade'),
    );
  });
});
