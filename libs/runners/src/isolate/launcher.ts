import { spawn, type ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { machine } from 'node:os';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { inPlace, jail, type Bind } from '../sandbox/bubblewrap/jail.ts';
import { cellOf } from '../sandbox/sandbox.ts';
import { partsOf, prefixOf } from '../sandbox/host-toolchains.ts';
import { syscallsOf } from '../sandbox/seccomp.ts';
import type { SandboxChoice } from '../sandbox/settings.ts';
import { ENVIRONMENT, NODE_FLAGS } from './node-settings.ts';
import { isolatedVmVersion } from './support.ts';
import { SECCOMP_FD } from './wire.ts';

/** A file in the built bundle's folder; the build and the test runner each define it. */
declare const LUDUS_BUNDLE_URL: string;

const HOST = 'isolate-host.js';
/** Where a confined host finds itself. */
const HOME = '/ludus';

export interface HostLauncher {
  /** Why hosts run outside bubblewrap, if they do. */
  readonly unconfined: string | undefined;
  launch(): ChildProcess;
}

const inBundle = (name: string) => fileURLToPath(new URL(name, LUDUS_BUNDLE_URL));

function plainLauncher(unconfined: string): HostLauncher {
  return {
    unconfined,
    launch: () =>
      spawn(process.execPath, [...NODE_FLAGS, inBundle(HOST)], {
        env: ENVIRONMENT,
        cwd: '/',
        stdio: ['pipe', 'ignore', 'pipe', 'pipe', 'pipe'],
        // Its own process group, so that Ctrl-C reaches only us.
        detached: true,
      }),
  };
}

/** Node, the host's scripts, and isolated-vm with what it loads itself by. */
function hostFiles(): Bind[] {
  const ivm = createRequire(LUDUS_BUNDLE_URL).resolve('isolated-vm/package.json');
  const folders = createRequire(ivm).resolve.paths('node-gyp-build') ?? [];
  const loader = folders.map((folder) => path.join(folder, 'node-gyp-build')).find(existsSync);
  const atHome = (source: string, folder = '') => ({
    source,
    target: path.join(HOME, folder, path.basename(source)),
  });
  return [
    ...partsOf(prefixOf(process.execPath))
      .filter((part) => part.endsWith('/lib'))
      .map(inPlace),
    inPlace(process.execPath),
    ...[HOST, 'isolate-watchdog.js', '../package.json'].map((name) => atHome(inBundle(name))),
    ...[path.dirname(ivm), loader ?? []].flat().map((folder) => atHome(folder, 'node_modules')),
  ];
}

/** Puts isolate hosts inside bubblewrap, if a trial shows that this works here. */
async function confiningLauncher(withSpare: boolean): Promise<HostLauncher> {
  if (process.platform !== 'linux') return plainLauncher('bubblewrap runs only on Linux');
  const bwrap = which.sync('bwrap', { nothrow: true });
  if (bwrap === null) return plainLauncher('bubblewrap is not installed');
  const filter = syscallsOf(machine())?.filter;
  if (!filter) return plainLauncher(`there is no seccomp filter for ${machine()}`);
  if (isolatedVmVersion() === undefined) return plainLauncher('isolated-vm is not installed');

  const binds = hostFiles();
  const start = (command: string[]) => {
    const options = ['--seccomp', String(SECCOMP_FD)];
    const jailed = jail(bwrap, {
      binds,
      options,
      environment: ENVIRONMENT,
      command,
      pipes: SECCOMP_FD + 1,
    });
    (jailed.child.stdio.at(SECCOMP_FD) as Writable).on('error', () => undefined).end(filter);
    jailed.release();
    jailed.child.stdout.resume();
    return jailed.child;
  };
  const script = path.join(HOME, HOST);
  const startHost = () => start([process.execPath, ...NODE_FLAGS, script]);
  const spares = withSpare ? [startHost().on('error', () => undefined)] : [];
  const trial = start([
    'sh',
    '-c',
    'head -c 1 "$1" && exec "$2" --version',
    'sh',
    script,
    process.execPath,
  ]);
  const { complaint } = await cellOf(
    trial,
    () => undefined,
    () => Promise.resolve(false),
  ).close();
  if (trial.exitCode !== 0)
    return plainLauncher(complaint.trim() || 'bubblewrap does not work here');
  const isAlive = (host: ChildProcess) => (host.exitCode ?? host.signalCode) === null;
  return { unconfined: undefined, launch: () => spares.splice(0).find(isAlive) ?? startHost() };
}

let early: Promise<HostLauncher> | undefined;

/** A host takes as long to start as the command to load, so the two can share that time. It ends with this process. */
export async function startHostEarly(): Promise<void> {
  early = confiningLauncher(true);
  early.catch(() => undefined);
  // Bubblewrap waits for the end of its arguments, which only a turn of the event loop sends.
  await nextTurn();
}

export function findLauncher(choice: SandboxChoice): Promise<HostLauncher> {
  if (choice === 'none') return Promise.resolve(plainLauncher('--sandbox is none'));
  return early ?? confiningLauncher(false);
}
