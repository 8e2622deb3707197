// What a service meets when an orchestrator starts everything at once.

import { openQueue } from '@ludus/queue';
import { Store } from '@ludus/store';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:tls';
import { expect, it, onTestFinished } from 'vitest';
import {
  freshPostgres,
  freshRedis,
  hasPostgres,
  hasRedis,
  queryPostgres,
  recordingLogger,
} from './backends.ts';
import { ludus, start, startService } from './command.ts';
import { tempFolder } from './files.ts';
import { cuttableLink } from './ports.ts';

it.runIf(hasPostgres)('migrates an empty database once, though four replicas start', async () => {
  const databaseUrl = await freshPostgres();
  const open = () => Store.open({ databaseUrl, dataFolder: '' });
  const stores = await Promise.all([open(), open(), open(), open()]);
  await Promise.all(stores.map((store) => store.close()));
  expect(
    await queryPostgres(databaseUrl, "select name from ludus_migrations where name < '0002'"),
  ).toEqual([{ name: '0001-initial' }]);
});

it.runIf(hasRedis)('waits for a Redis that comes later, and says so once', async () => {
  const link = await cuttableLink(await freshRedis());
  link.cut();
  const results = start('results', {
    env: { LUDUS_REDIS_URL: link.url, LUDUS_WAIT_SECONDS: '150' },
  });
  await expect.poll(() => results.output.stdout).toMatch(/ECONNREFUSED.*waiting to start/);
  await link.mend();
  onTestFinished(link.cut);
  await expect.poll(() => results.output.stdout).toContain('storing results');
  const { status, stdout } = await results.stop();
  expect(status).toBe(0);
  expect(stdout.match(/waiting to start/g)).toHaveLength(1);
});

it.each(['rediss', 'REDISS'])('speaks TLS to %s://, and names the host', async (scheme) => {
  const names = [];
  const server = createServer({
    SNICallback(name, answer) {
      names.push(name);
      answer(new Error('this server has no certificate'));
    },
  });
  await once(server.listen(0, 'localhost'), 'listening');
  onTestFinished(() => server.close());
  const url = `${scheme}://localhost:${server.address().port}`;
  await expect(openQueue(url, recordingLogger())).rejects.toThrow('cannot use Redis');
  expect(names).toContain('localhost');
});

it.runIf(process.platform === 'linux')(
  'stops a worker whose chosen sandbox fails, and has any other log the reason',
  async () => {
    const tools = tempFolder({ bwrap: '#!/bin/sh\necho "bwrap: out of order" >&2; exit 1' });
    chmodSync(`${tools}/bwrap`, 0o755);
    const env = {
      PATH: `${tools}:${process.env.PATH}`,
      DOCKER_HOST: `unix://${tools}/absent.sock`,
    };
    expect(await ludus('serve --port 0 --sandbox bubblewrap', { env })).toMatchObject({
      status: 4,
      stderr: expect.stringMatching(/--sandbox is bubblewrap, but .*out of order/s),
    });
    const server = await startService('serve', { env });
    expect(server.logs()).toContainEqual(
      expect.objectContaining({
        sandbox: 'bubblewrap',
        reason: expect.stringContaining('out of order'),
      }),
    );
    await server.stop();
  },
);
