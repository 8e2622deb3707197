// One container is one cell. It lives as long as our connection to its stdin: when that closes, even
// because we were killed, the supervisor exits, and the engine removes the container and its volume.
// Podman is not told to, since it would take with them its only record of a lack of memory.

import type { BotFile } from '@ludus/contracts';
import { isProgram } from '@ludus/programs';
import type Docker from 'dockerode';
import { posix } from 'node:path';
import { PassThrough, Readable, type Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import {
  BOT_FOLDER,
  SANDBOX_USER,
  SCRATCH_FOLDER,
  SHARED_MEMORY_MB,
  type Cell,
  type CellEnding,
  type CellSpec,
} from '../sandbox.ts';
import { isPodman, readInfo, secondsAt, statusOf, type Engine } from './engine.ts';

export const CELL_LABEL = 'ludus.cell';
const MB = 2 ** 20;
/** The runtime's own threads count until it has become the supervisor. */
const FEWEST_THREADS = 12;
/** For each step of making or removing a container, so that an engine that hangs does not hang us. */
const STEP_SECONDS = 120;
/** Longer than all the steps before a start can take. */
const ABANDONED_SECONDS = 5 * STEP_SECONDS;
const IDLE_STATES = ['created', 'exited', 'dead', 'initialized', 'stopped'];

export interface CellImage {
  readonly id: string;
  /** The folders that it declares as volumes. */
  readonly volumes: readonly string[];
}

export type ContainerSpec = Omit<CellSpec, 'language'>;

const inTime = () => ({ abortSignal: AbortSignal.timeout(STEP_SECONDS * 1000) });

function configure(
  { info }: Engine,
  image: CellImage,
  spec: ContainerSpec,
): Docker.ContainerCreateOptions {
  const hidden = [
    // Each would be a place on disk that a bot could fill and that no wipe empties.
    ...image.volumes.map((folder) => posix.resolve('/', folder)),
    // Podman would put a writable tmpfs at each, which no wipe empties either.
    ...(isPodman(info) ? ['/run', '/var/tmp'] : []),
    // With no cgroup of its own, the supervisor would read the counters of a shared one.
    ...(info.CgroupDriver === 'none' ? ['/sys/fs/cgroup'] : []),
  ].filter((folder) => folder !== BOT_FOLDER);
  // Podman would fill a tmpfs with what the image has there, which is root's and cannot be wiped.
  const empty = (options: string) => (isPodman(info) ? `${options},notmpcopyup` : options);
  const [program, ...args] = spec.command;
  return {
    Image: image.id,
    Entrypoint: [program],
    Cmd: args,
    User: `${SANDBOX_USER}:${SANDBOX_USER}`,
    WorkingDir: '/',
    Hostname: 'ludus',
    Healthcheck: { Test: ['NONE'] },
    Labels: { [CELL_LABEL]: '' },
    OpenStdin: true,
    StdinOnce: true,
    // The loopback device is there all the same, and a start costs the engine 40% less.
    // But /etc/hosts is then empty.
    NetworkDisabled: !spec.serves,
    HostConfig: {
      AutoRemove: !isPodman(info),
      Init: false,
      NetworkMode: 'none',
      // Or the engine would copy the machine's own settings.
      Dns: ['127.0.0.1'],
      DnsSearch: ['.'],
      IpcMode: 'private',
      ...{ CgroupnsMode: 'private' },
      ReadonlyRootfs: true,
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      LogConfig: { Type: 'none', Config: {} },
      ...(info.MemoryLimit && { Memory: spec.memoryMb * MB, MemorySwap: spec.memoryMb * MB }),
      ...(info.PidsLimit && { PidsLimit: Math.max(spec.threads, FEWEST_THREADS) }),
      ShmSize: SHARED_MEMORY_MB * MB,
      Tmpfs: {
        ...Object.fromEntries(hidden.map((folder) => [folder, empty('ro')])),
        [SCRATCH_FOLDER]: empty(`exec,mode=1777,size=${spec.scratchMb}m`),
      },
      // A volume and not a bind, because the engine may not see this machine's files.
      Mounts: [
        { Type: 'volume', Source: '', Target: BOT_FOLDER, VolumeOptions: { NoCopy: true } },
      ] as Docker.MountConfig,
    },
  };
}

function archiveOf(files: readonly BotFile[]): NodeJS.ReadableStream {
  const archive = pack();
  const folders = new Set(['.']);
  // Listed, because the mode of a folder that is only implied depends on the engine's version.
  const addFolder = (name: string) => {
    if (folders.has(name)) return;
    addFolder(posix.dirname(name));
    folders.add(name);
    archive.entry({ name, type: 'directory', mode: 0o755 });
  };
  for (const file of files) {
    addFolder(posix.dirname(file.path));
    const { buffer, byteOffset, length } = file.bytes;
    const mode = isProgram(file) ? 0o755 : 0o644;
    archive.entry({ name: file.path, mode }, Buffer.from(buffer, byteOffset, length));
  }
  archive.finalize();
  return Readable.from(archive);
}

/** Dockerode's own `attach` also sends its options as a body, which can turn up on the container's stdin. */
function attach({ id, modem }: Docker.Container): Promise<Duplex> {
  const request = {
    path: `/containers/${id}/attach?`,
    method: 'POST',
    options: { stream: true, stdin: true, stdout: true, stderr: true },
    file: Buffer.alloc(0),
    hijack: true,
    statusCodes: {},
    ...inTime(),
  };
  return new Promise((resolve, reject) => {
    (modem as Docker['modem']).dial(request, (error, socket) => {
      if (error) reject(error);
      else resolve(socket as Duplex);
    });
  });
}

async function remove(container: Docker.Container): Promise<void> {
  try {
    await container.remove({ force: true, v: true, ...inTime() });
  } catch (error) {
    // The engine is removing it already.
    if (statusOf(error) === 409)
      await container.wait({ condition: 'removed', ...inTime() }).catch(() => undefined);
  }
}

/**
 * From the engine's recent events, since a container that has ended is not kept for inspection.
 * containerd now and then drops this event (its issue 8893). The cell then counts as lost, and its match is
 * played again. Status 137 would not do instead: a kill from outside gives it too, and is no fault of the bot's.
 */
async function hasOomEvent({ docker }: Engine, { id }: Docker.Container): Promise<boolean> {
  const until = secondsAt(await readInfo(docker));
  const filters = { container: [id], event: ['oom'] };
  return (await text(await docker.getEvents({ since: 1, until, filters, ...inTime() }))) !== '';
}

async function wasOomKilled(container: Docker.Container): Promise<boolean> {
  await container.wait(inTime());
  return (await container.inspect(inTime())).State.OOMKilled;
}

/** Removes a container that has ended by itself, and says whether it ran out of memory. */
function removeEnded(engine: Engine, container: Docker.Container): Promise<boolean> {
  const verdict = isPodman(engine.info)
    ? wasOomKilled(container).finally(() => remove(container))
    : remove(container).then(() => hasOomEvent(engine, container));
  return verdict.catch(() => false);
}

function cellOn(engine: Engine, container: Docker.Container, socket: Duplex): Cell {
  const [output, errors] = [new PassThrough(), new PassThrough()];
  let complaint = '';
  errors.on('data', (chunk) => (complaint = (complaint + String(chunk)).slice(0, 2000)));
  engine.docker.modem.demuxStream(socket, output, errors);
  // A broken connection closes too, which is all that the reader needs to know.
  socket.on('error', () => undefined).on('end', () => socket.destroy());
  socket.on('close', () => output.end());

  let ending: Promise<CellEnding> | undefined;
  const end = async () => {
    const endedByItself = socket.destroyed;
    socket.destroy();
    if (!endedByItself) await remove(container);
    return { outOfMemory: endedByItself && (await removeEnded(engine, container)), complaint };
  };
  return {
    input: socket,
    output,
    // Never `threads`: that rlimit counts the user's processes in all containers together.
    unlimited: engine.info.MemoryLimit && engine.info.SwapLimit ? [] : ['memory'],
    close: () => (ending ??= end()),
  };
}

/** Rejects with dockerode's errors. */
export async function openContainer(
  engine: Engine,
  image: CellImage,
  spec: ContainerSpec,
): Promise<Cell> {
  // Unless told apart, dockerode repeats the body, with the supervisor's whole source, in the URL.
  const request = { _query: {}, _body: configure(engine, image, spec), ...inTime() };
  const container = await engine.docker.createContainer(request);
  let cell: Cell | undefined;
  try {
    if (spec.files.length > 0)
      await container.putArchive(archiveOf(spec.files), { path: BOT_FOLDER, ...inTime() });
    cell = cellOn(engine, container, await attach(container));
    await container.start(inTime());
    return cell;
  } catch (error) {
    await (cell ? cell.close() : remove(container));
    throw error;
  }
}

/** Removes what a process left that was killed: a container that never started or, under Podman, one that has ended. */
export async function sweepContainers({ docker, info }: Engine): Promise<void> {
  // Not filtered by status, since each engine refuses the names of the other's.
  const filters = { label: [CELL_LABEL] };
  const cells = await docker.listContainers({ all: true, filters, ...inTime() });
  await Promise.all(
    cells
      .filter(({ State }) => IDLE_STATES.includes(State))
      .filter(({ Created }) => secondsAt(info) - Created > ABANDONED_SECONDS)
      .map(({ Id }) => remove(docker.getContainer(Id))),
  );
}
