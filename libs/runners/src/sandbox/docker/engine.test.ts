// Against a mock engine, for what a real one cannot be made to do here: pull, hang or lack a limit.

import { tempFolder } from '#test/files.ts';
import { ServiceError } from '@ludus/contracts';
import { LANGUAGE_TABLE } from '@ludus/programs';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { listEndpoints, optionsFor } from './endpoints.ts';
import { connect } from './engine.ts';
import { DockerSandbox } from './index.ts';

const INFO = {
  ServerVersion: '28.0.1',
  OSType: 'linux',
  SystemTime: '2025-01-01T00:00:00Z',
  CgroupDriver: 'systemd',
  CgroupVersion: '2',
  MemoryLimit: true,
  SwapLimit: true,
  PidsLimit: true,
};
const NEVER = new AbortController().signal;
const GCC = LANGUAGE_TABLE.c.image.name;

/** It has no image until the test ends one of its `pulls`, and it starts no container. */
async function mockEngine(info = INFO) {
  const socket = path.join(tempFolder({}), 'docker.sock');
  const mock = { endpoint: { address: `unix://${socket}` }, pulls: [], created: [], has: false };
  const server = createServer(async (request, response) => {
    const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (request.url === '/info') answer(200, info);
    else if (request.url.startsWith('/images/create')) {
      response.write('{"status":"Pulling"}\r\n');
      mock.pulls.push(response);
    } else if (request.url.startsWith('/images/')) answer(mock.has ? 200 : 404, { Id: 'sha256:1' });
    else {
      mock.created.push(JSON.parse(await text(request)));
      answer(500, { message: 'no space left on device' });
    }
  }).listen(socket);
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return mock;
}

async function mockSandbox(info, images = {}) {
  const mock = await mockEngine(info);
  const notices = [];
  const engine = await connect([mock.endpoint]);
  const sandbox = new DockerSandbox(engine, images, (notice) => notices.push(notice));
  const pull = async (index) => {
    await expect.poll(() => mock.pulls[index]).toBeDefined();
    return mock.pulls[index];
  };
  return { mock, sandbox, notices, pull };
}

describe('finding the engine', () => {
  const context = (name, Host) => ({
    [`.docker/contexts/meta/${createHash('sha256').update(name).digest('hex')}/meta.json`]:
      JSON.stringify({ Name: name, Endpoints: { docker: { Host } } }),
  });

  it('goes by DOCKER_HOST, then the context, then the usual sockets', () => {
    const home = tempFolder({
      '.docker/config.json': '{"currentContext":"work"}',
      ...context('work', 'unix:///work.sock'),
      ...context('lab', 'unix:///lab.sock'),
    });
    const listed = (environment) =>
      listEndpoints(environment, home).map(({ address }) => address.replace(home, '~'));
    expect(listed({ DOCKER_HOST: 'unix:///a', DOCKER_CONTEXT: 'lab' })).toEqual(['unix:///a']);
    expect(listed({ DOCKER_HOST: '', DOCKER_CONTEXT: 'lab' })).toEqual(['unix:///lab.sock']);
    expect(listed({ XDG_RUNTIME_DIR: '/run/user/7' })).toEqual([
      'unix:///work.sock',
      'unix:///var/run/docker.sock',
      'unix:///run/user/7/docker.sock',
      'unix://~/.docker/run/docker.sock',
      'unix://~/.docker/desktop/docker.sock',
      'unix://~/.colima/default/docker.sock',
      'unix://~/.config/colima/default/docker.sock',
      'unix:///run/user/7/podman/podman.sock',
      'unix:///run/podman/podman.sock',
    ]);
    expect(() => listed({ DOCKER_CONTEXT: 'typo' })).toThrow('DOCKER_CONTEXT names "typo"');
  });

  it('reads an address and its certificates as the docker command does', () => {
    const home = tempFolder({
      '.docker/ca.pem': 'a',
      '.docker/cert.pem': 'b',
      '.docker/key.pem': 'c',
    });
    const options = (environment) => optionsFor(listEndpoints(environment, home)[0]);
    expect(options({ DOCKER_HOST: 'box:99' })).toEqual({
      host: 'box',
      port: '99',
      protocol: 'http',
    });
    const secure = { DOCKER_HOST: 'tcp://box', DOCKER_TLS_VERIFY: '1' };
    expect(options(secure)).toMatchObject({ port: 2376, protocol: 'https', key: Buffer.from('c') });
    expect(() => options({ ...secure, DOCKER_CERT_PATH: home })).toThrow('ca.pem');
    expect(() => options({ DOCKER_HOST: '/docker.sock' })).toThrow('unix:///PATH');
    expect(() => options({ DOCKER_HOST: 'ssh://me@box' })).toThrow('ssh -L');
  });

  it('passes over sockets that are missing or dead, and else says what to do', async () => {
    const folder = tempFolder({ 'dead.sock': '' });
    const [missing, dead] = ['none', 'dead'].map((name) => ({
      address: `unix://${folder}/${name}.sock`,
    }));
    const problemOf = async (...endpoints) => (await connect(endpoints)).problem;
    expect((await connect([missing, dead, (await mockEngine()).endpoint])).info).toEqual(INFO);
    expect(await problemOf(missing)).toContain('apt install docker.io');
    expect(await problemOf({ ...missing, namedBy: 'DOCKER_HOST' })).toContain(
      'none.sock (from DOCKER_HOST) cannot be used: it is not running. Start it',
    );
    expect(await problemOf((await mockEngine('hello')).endpoint)).toContain('not a Docker engine');
    const windows = await mockEngine({ ...INFO, OSType: 'windows' });
    expect(await problemOf(windows.endpoint)).toContain('Linux containers');
  });
});

it('says which limits the engine lacks, and asks for none of them', async () => {
  expect((await mockSandbox()).sandbox.description).toBe(
    'Docker 28.0.1: namespaces, seccomp; CPU time by cgroup v2, memory by cgroup v2, threads by cgroup v2',
  );
  const rootless = { ...INFO, CgroupDriver: 'none', MemoryLimit: false, PidsLimit: false };
  const { mock, sandbox, notices } = await mockSandbox(rootless);
  expect(sandbox.description).toMatch(
    /by ptrace and \/proc, .*no memory limit.*threads NOT limited/,
  );
  expect(sandbox.gap).toContain('no pids limit');

  mock.has = true;
  await sandbox.prepare('c', NEVER);
  expect(notices).toEqual([expect.stringContaining('a bot that forks without end')]);
  const spec = { language: 'c', files: [], memoryMb: 9, threads: 9, scratchMb: 1, command: ['x'] };
  await expect(sandbox.open(spec)).rejects.toEqual(
    new ServiceError(`Docker cannot start a sandbox from ${GCC}: no space left on device`),
  );
  const [{ HostConfig }] = mock.created;
  expect([HostConfig.Memory, HostConfig.PidsLimit]).toEqual([undefined, undefined]);
  expect(HostConfig.Tmpfs['/sys/fs/cgroup']).toBe('ro');
});

describe('Podman', () => {
  const PODMAN = { ...INFO, ServerVersion: '5.8.2', BuildahVersion: '1.43.1' };
  const V1 = { CgroupVersion: '1', CgroupDriver: 'cgroupfs' };
  const V2 = { MemoryLimit: false, SwapLimit: false };

  it.each([
    ['as root on cgroup v1', { ...V1, Rootless: false }, true],
    ['rootless on cgroup v1', { ...V1, Rootless: true }, false],
    ['rootless on cgroup v2', { ...V2, Rootless: true }, true],
    ['rootless without systemd', { ...V2, Rootless: true, CgroupDriver: 'cgroupfs' }, false],
  ])('is trusted with the limits that it holds %s', async (_, info, holds) => {
    const { sandbox } = await mockSandbox({ ...PODMAN, ...info });
    expect(sandbox.description).toMatch(
      holds
        ? /^Podman 5.8.2: .*memory by cgroup v\d, threads by cgroup/
        : /CPU time by ptrace.*memory by ptrace.*threads NOT limited/,
    );
    expect(sandbox.gap === undefined).toBe(holds);
  });
});

describe('pulling', () => {
  it('shares one pull, which goes on when only one caller gives up', async () => {
    const { mock, sandbox, notices, pull } = await mockSandbox();
    const impatient = new AbortController();
    const first = sandbox.prepare('c', impatient.signal);
    const second = sandbox.prepare('cpp', NEVER);
    const progress = await pull(0);
    impatient.abort(new Error('cancelled'));
    await expect(first).rejects.toThrow(/^cancelled$/);
    mock.has = true;
    progress.end();
    expect([await second, await sandbox.prepare('c', NEVER)]).toEqual(['sha256:1', 'sha256:1']);
    expect(mock.pulls).toHaveLength(1);
    expect(notices).toEqual([expect.stringContaining(`Pulling the Docker image ${GCC}`)]);
  });

  it('stops a pull that nobody waits for', async () => {
    const { sandbox, pull } = await mockSandbox();
    const impatient = new AbortController();
    const preparing = sandbox.prepare('c', impatient.signal);
    const closed = once(await pull(0), 'close');
    impatient.abort(new Error('cancelled'));
    await expect(preparing).rejects.toThrow('cancelled');
    await closed;
  });

  it('names the image and its setting when a pull fails, and tries again next time', async () => {
    const { sandbox, pull } = await mockSandbox(INFO, { go: 'mine/go:2' });
    expect(await sandbox.lacks('go')).toBeUndefined();
    const refused = sandbox.prepare('go', NEVER);
    (await pull(0)).end('{"errorDetail":{"message":"manifest unknown"}}\r\n');
    await expect(refused).rejects.toThrow(
      /mine\/go:2 .*could not be pulled: manifest unknown\. LUDUS_IMAGE_GO/,
    );
    const broken = sandbox.prepare('go', NEVER);
    (await pull(1)).destroy();
    await expect(broken).rejects.toThrow('could not be pulled');
  });

  it('refuses a setting that is not the name of an image', async () => {
    const { sandbox } = await mockSandbox(INFO, { c: 'my image', go: 'a/../../info' });
    expect(await sandbox.lacks('c')).toEqual({
      problem: expect.stringContaining('not the name of an image. LUDUS_IMAGE_C'),
      broken: true,
    });
    await expect(sandbox.prepare('go', NEVER)).rejects.toThrow('not the name of an image');
  });
});
