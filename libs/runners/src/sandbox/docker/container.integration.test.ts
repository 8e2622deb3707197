// What is particular to Docker, on a real engine. ../sandboxes.integration.test.ts has the misbehaving bots.

import { botFiles } from '#test/files.ts';
import { sandboxWorks } from '#test/processes.ts';
import { LANGUAGE_TABLE } from '@ludus/programs';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readSandboxSettings } from '../settings.ts';
import { CELL_LABEL, openContainer, sweepContainers } from './container.ts';
import { listEndpoints } from './endpoints.ts';
import { connect, isPodman, readInfo } from './engine.ts';
import { Images } from './images.ts';
import { DockerSandbox } from './index.ts';

const NEVER = new AbortController().signal;
const BASE = readSandboxSettings(process.env).images.c ?? LANGUAGE_TABLE.c.image.name;
const LIMITS = { files: [], memoryMb: 32, threads: 4, scratchMb: 1 };
const works = await sandboxWorks({ LUDUS_SANDBOX: 'docker' });

describe.runIf(works)('a Docker engine', () => {
  let engine;
  let base;
  const made = [];
  beforeAll(async () => {
    engine = await connect(listEndpoints(process.env, homedir()));
    base = await new Images(engine.docker, console.warn).get({ name: BASE }, NEVER);
  });
  afterAll(() => Promise.all(made.map((id) => engine.docker.getImage(id).remove())));

  /** Other tests share the engine, so each of these has an image of its own to find its containers by. */
  async function imageWith(...changes) {
    const source = await engine.docker.createContainer({ Image: base.id, Cmd: ['true'] });
    const litter = pack();
    litter.entry({ name: 'litter' }, '');
    litter.finalize();
    await source.putArchive(Readable.from(litter), { path: '/tmp' });
    const { Id } = await source.commit({ changes: changes.join('\n') });
    await source.remove();
    made.push(Id);
    const image = await new Images(engine.docker).find(Id);
    const containers = async (options = { all: true }) =>
      (await engine.docker.listContainers(options)).filter(({ ImageID }) => ImageID === image.id);
    return { image, containers };
  }

  /** With the containers that other tests are starting kept out of sight. */
  async function sweepAnHourOn(containers) {
    const docker = Object.assign(Object.create(engine.docker), { listContainers: containers });
    const info = await readInfo(engine.docker);
    const SystemTime = new Date(Date.parse(info.SystemTime) + 3600_000).toISOString();
    await sweepContainers({ docker, info: { ...info, SystemTime } });
  }

  it('overrides what an image asks for, keeps its environment, and brings the files', async () => {
    const { image, containers } = await imageWith(
      'ENTRYPOINT ["false"]',
      'USER root',
      'VOLUME /var/tmp',
      'ENV FROM_IMAGE=kept',
    );
    const deep = `${'folder/'.repeat(20)}é.txt`;
    const script = `
      echo $$ $(id -u) $(uname -n) $FROM_IMAGE $(ls /sys/class/net/*/address | grep -c /eth)
      grep -E '^(CapBnd|NoNewPrivs)' /proc/self/status
      cd /bot; stat -c '%u %a' . folder ${deep} run; cat ${deep}
      ls /tmp; cp run /tmp; /tmp/run; head -n 1
      for file in /bot/new /bot/run /var/tmp/new; do touch $file 2>/dev/null && echo $file; done
      echo goodbye >&2`;
    const cell = await openContainer(engine, image, {
      ...LIMITS,
      files: botFiles({ run: '#!/bin/sh\necho ran', [deep]: 'text\n' }),
      command: ['sh', '-c', script],
    });
    cell.input.write('first line\n');
    expect((await text(cell.output)).split('\n')).toEqual([
      '1 65534 ludus kept 0',
      'CapBnd:\t0000000000000000',
      'NoNewPrivs:\t1',
      ...['0 755', '0 755', '0 644', '0 755', 'text', 'ran', 'first line', ''],
    ]);
    expect(await cell.close()).toEqual({ outOfMemory: false, complaint: 'goodbye\n' });
    expect(await containers()).toEqual([]);
  });

  it('reports that the first process ran out of memory', async () => {
    const command = ['perl', '-e', 'my $size = 2**20; push @hoard, "x" x $size while 1'];
    const hoard = async () => {
      const cell = await openContainer(engine, base, { ...LIMITS, command });
      await text(cell.output);
      return (await cell.close()).outOfMemory;
    };
    // The engine drops a rare report, so this tries again, as a match would.
    expect((await hoard()) || (await hoard()) || (await hoard())).toBe(true);
  });

  it('does not take a kill from outside for a lack of memory', async () => {
    const { image, containers } = await imageWith('ENV TEST=outside');
    const cell = await openContainer(engine, image, { ...LIMITS, command: ['cat'] });
    const [{ Id }] = await containers();
    await Promise.all([engine.docker.getContainer(Id).kill(), text(cell.output)]);
    expect(await cell.close()).toMatchObject({ outOfMemory: false });
  });

  it('leaves no container or volume when the holder of its streams is killed', async () => {
    const { image, containers } = await imageWith('ENV TEST=killed');
    const { input } = await openContainer(engine, image, { ...LIMITS, command: ['cat'] });
    const holder = spawn('sleep', ['600'], { stdio: [input, 'ignore', 'ignore'] });
    await once(holder, 'spawn');
    input.destroy();
    const running = await containers();
    holder.kill('SIGKILL');
    expect(running).toMatchObject([{ State: 'running', Mounts: [{ Destination: '/bot' }] }]);
    if (isPodman(engine.info)) {
      await expect.poll(containers).toMatchObject([{ State: 'exited' }]);
      await sweepAnHourOn(containers);
    }
    await expect.poll(containers).toEqual([]);
    const filters = { name: [running[0].Mounts[0].Name] };
    await expect
      .poll(async () => (await engine.docker.listVolumes({ filters })).Volumes)
      .toEqual([]);
  });

  it('sweeps up only its own containers, once they are too old to be starting', async () => {
    const { image, containers } = await imageWith('ENV TEST=swept');
    const { docker } = engine;
    const foreign = await docker.createContainer({ Image: image.id });
    await docker.createContainer({ Image: image.id, Labels: { [CELL_LABEL]: '' } });
    await sweepContainers({ docker, info: await readInfo(docker) });
    expect(await containers()).toHaveLength(2);
    await sweepAnHourOn(containers);
    expect(await containers()).toMatchObject([{ Id: foreign.id }]);
    await foreign.remove();
  });

  it('extends an image once, and shows why it could not', async () => {
    const notices = [];
    const extend = (extra) =>
      new Images(engine.docker, (notice) => notices.push(notice)).get({ name: BASE, extra }, NEVER);
    const extra = `VOLUME /${crypto.randomUUID()}`;
    const extended = await extend(extra);
    made.push(extended.id);
    expect(extended.volumes).toEqual([extra.slice('VOLUME '.length)]);
    expect(await extend(extra)).toEqual(extended);
    expect(notices).toEqual([expect.stringContaining(`Extending the Docker image ${BASE}`)]);
    await expect(extend('RUN expr 6 \\* 7; exit 3')).rejects.toThrow(
      /be extended.*\n42\n.*(code:|status) 3/s,
    );
  });

  it('says which program a chosen image lacks', async () => {
    const { image, containers } = await imageWith('ENV PATH=/nowhere');
    const sandbox = new DockerSandbox(engine, { c: BASE, rust: BASE, cpp: image.id }, console.warn);
    expect(await sandbox.lacks('c')).toBeUndefined();
    expect(await sandbox.lacks('rust')).toEqual({
      problem: expect.stringContaining('it has no rustc. LUDUS_IMAGE_RUST'),
      broken: false,
    });
    await expect(sandbox.prepare('cpp', NEVER)).rejects.toThrow(/no perl.*LUDUS_IMAGE_CPP/);
    expect(await containers()).toEqual([]);
  });
});
