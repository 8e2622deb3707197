import { messageOf } from '@ludus/contracts';
import type Docker from 'dockerode';
import { existsSync } from 'node:fs';
import * as z from 'zod';
import { optionsFor, socketOf, type Endpoint } from './endpoints.ts';

const ANSWER_SECONDS = 10;

const infoSchema = z.object({
  ServerVersion: z.string(),
  OSType: z.string(),
  SystemTime: z.string(),
  CgroupDriver: z.string().default('none'),
  CgroupVersion: z.string().default('1'),
  MemoryLimit: z.boolean().default(false),
  SwapLimit: z.boolean().default(false),
  PidsLimit: z.boolean().default(false),
  /** Only Podman sends these two. */
  BuildahVersion: z.string().optional(),
  Rootless: z.boolean().optional(),
});
type Info = z.infer<typeof infoSchema>;

export interface Engine {
  readonly docker: Docker;
  readonly info: Info;
}

export const isPodman = ({ BuildahVersion }: Info) => BuildahVersion !== undefined;

/**
 * Podman answers with what it finds in the machine's cgroup v1 tree, whatever it can use. It holds every
 * limit under v2, and rootless it makes no cgroup at all unless systemd manages a v2 tree.
 */
function correctPodman(info: Info): Info {
  const isUnified = info.CgroupVersion === '2';
  if (info.Rootless && !(isUnified && info.CgroupDriver === 'systemd'))
    return {
      ...info,
      CgroupDriver: 'none',
      MemoryLimit: false,
      SwapLimit: false,
      PidsLimit: false,
    };
  return isUnified ? { ...info, MemoryLimit: true, SwapLimit: true } : info;
}

/** Dockerode's errors carry the engine's status and, unless the answer was a stream, its message. */
const refusalSchema = z.object({
  statusCode: z.number(),
  json: z.object({ message: z.string() }).optional().catch(undefined),
});

export const statusOf = (error: unknown) => refusalSchema.safeParse(error).data?.statusCode;

/** What the engine said, without dockerode's wrapping. */
export function wordsOf(error: unknown): string {
  const said = refusalSchema.safeParse(error).data?.json?.message;
  return (said ?? messageOf(error).replace(/^\(HTTP code \d+\) .*? - /, '')).trim();
}

export async function readInfo(docker: Docker): Promise<Info> {
  // Dockerode's types leave out the options.
  const ask: (options: { abortSignal: AbortSignal }) => Promise<unknown> = docker.info.bind(docker);
  const answer = await ask({ abortSignal: AbortSignal.timeout(ANSWER_SECONDS * 1000) });
  const info = infoSchema.parse(answer);
  return isPodman(info) ? correctPodman(info) : info;
}

/** By the engine's own clock, which may be another machine's. */
export const secondsAt = ({ SystemTime }: Info) => Date.parse(SystemTime) / 1000;

export function describeEngine({ info }: Engine): string {
  const cgroup = `cgroup v${info.CgroupVersion}`;
  const memory = info.SwapLimit ? cgroup : `${cgroup}, and its swap by ptrace and /proc`;
  const limits = [
    `CPU time by ${info.CgroupDriver === 'none' ? 'ptrace and /proc' : cgroup}`,
    `memory by ${info.MemoryLimit ? memory : 'ptrace and /proc (the engine has no memory limit)'}`,
    info.PidsLimit ? `threads by ${cgroup}` : 'threads NOT limited (the engine has no pids limit)',
  ];
  return `${isPodman(info) ? 'Podman' : 'Docker'} ${info.ServerVersion}: namespaces, seccomp; ${limits.join(', ')}`;
}

const START =
  'Start it: Docker Desktop, `colima start`, `sudo systemctl start docker` or `systemctl --user start podman.socket`';

function explain(error: unknown): string {
  if (error instanceof z.ZodError) return 'what answers there is not a Docker engine';
  switch ((error as NodeJS.ErrnoException).code) {
    case 'EACCES':
    case 'EPERM':
      return 'permission is denied. Join its group (sudo usermod -aG docker $USER) and log in again';
    case 'ENOENT':
    case 'ECONNREFUSED':
      return `it is not running. ${START}`;
    case 'ABORT_ERR':
      return `it gave no answer in ${ANSWER_SECONDS} s. Restart it`;
    default:
      return wordsOf(error).slice(0, 300);
  }
}

async function reach(endpoint: Endpoint): Promise<Engine> {
  const options = optionsFor(endpoint);
  const { default: Client } = await import('dockerode');
  const docker = new Client(options);
  const info = await readInfo(docker);
  if (info.OSType !== 'linux') throw new Error('switch it to Linux containers');
  return { docker, info };
}

/** The first that answers, or else what is wrong with the first that is there. */
export async function connect(
  endpoints: readonly Endpoint[],
): Promise<Engine | { readonly problem: string }> {
  let problem: string | undefined;
  for (const endpoint of endpoints) {
    const { address, namedBy } = endpoint;
    if (namedBy === undefined && !existsSync(socketOf(endpoint) ?? '')) continue;
    try {
      return await reach(endpoint);
    } catch (error) {
      const place = address.replace(/\/\/[^/]*@/, '//') + (namedBy ? ` (from ${namedBy})` : '');
      problem ??= `Docker at ${place} cannot be used: ${explain(error)}`;
    }
  }
  return {
    problem:
      problem ??
      'no Docker engine is running. Start yours (Podman: systemctl --user start podman.socket), or install one (on Debian or Ubuntu: apt install docker.io; on macOS: Docker Desktop or Colima)',
  };
}
