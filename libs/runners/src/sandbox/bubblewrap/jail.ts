import { killGroup } from '@ludus/programs';
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { SANDBOX_USER } from '../sandbox.ts';

/** Read-only. */
export interface Bind {
  readonly source: string;
  readonly target: string;
}

type Command = readonly [string, ...string[]];

export interface JailSpec {
  readonly binds: readonly Bind[];
  /** More of bubblewrap's options, which apply before the binds. */
  readonly options: readonly string[];
  /** Runs as the sandbox's user, and becomes the command line that follows it. */
  readonly launcher?: Command | undefined;
  readonly environment: Readonly<Record<string, string>>;
  readonly command: readonly string[];
  /** Pipes from file descriptor 0 up; at least 3. */
  readonly pipes: number;
}

export interface Jailed {
  /**
   * To end the sandbox, kill this with its group and close its stdin. For a moment of its start, the
   * sandbox has left the group and is not yet tied to this process's life.
   */
  readonly child: ChildProcessWithoutNullStreams;
  /** It runs within an outer bubblewrap, under a shell. */
  readonly staged: boolean;
  /** Until this is called bubblewrap waits, and has no children that a cgroup would miss. */
  release(): void;
}

/** Not all of /usr, where people also keep projects, and of /etc only what toolchains link to. */
const LIBRARIES = ['bin', 'sbin', 'lib', 'lib32', 'lib64', 'libexec'];
const SYSTEM = [
  ...LIBRARIES.map((name) => `/${name}`),
  ...[...LIBRARIES, 'include', 'share'].flatMap((name) => [`/usr/${name}`, `/usr/local/${name}`]),
];
const TOOLCHAIN_SETTINGS = /^(alternatives|ld\.so\.cache|java.*|crypto-policies|python3.*)$/;

const STAGE = '/tmp';

const ISOLATION = [
  ...['--unshare-all', '--unshare-user', '--die-with-parent', '--new-session'],
  ...['--uid', String(SANDBOX_USER), '--gid', String(SANDBOX_USER), '--hostname', 'ludus'],
];

export const isRoot = () => process.getuid?.() === 0;
export const inPlace = (source: string): Bind => ({ source, target: source });
const isSystem = (file: string) => SYSTEM.some((folder) => `${file}/`.startsWith(`${folder}/`));

function systemMounts(): string[] {
  const settings = readdirSync('/etc').filter((name) => TOOLCHAIN_SETTINGS.test(name));
  return [...SYSTEM, ...settings.map((name) => `/etc/${name}`)].flatMap((file) => {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return [];
    return stats.isSymbolicLink()
      ? ['--symlink', readlinkSync(file), file]
      : ['--ro-bind-try', file, file];
  });
}

function isReachable(file: string): boolean {
  const folder = path.dirname(file);
  const { mode, gid } = statSync(folder);
  return (
    (mode & (gid === SANDBOX_USER ? 0o010 : 0o001)) !== 0 && (folder === '/' || isReachable(folder))
  );
}

/** Starts a command that sees the system's programs, these binds and nothing else of the machine. */
export function jail(
  bwrap: string,
  { binds, options, launcher, environment, command, pipes }: JailSpec,
): Jailed {
  const own = binds
    .filter(({ target }) => !isSystem(target))
    .map(({ source, target }) => ({ source: realpathSync(source), target }));
  // Started by root, the sandbox's user would be root to the machine, so we become nobody first. What
  // nobody cannot reach, such as a toolchain in root's home, an outer bubblewrap puts within reach.
  const real = realpathSync(bwrap);
  const staged = isRoot() && ![real, ...own.map(({ source }) => source)].every(isReachable);
  const stage = (name: number | string) => `${STAGE}/${name}`;
  // AppArmor knows bubblewrap by its path, so it is moved only if it would be out of reach or covered.
  const movesBwrap = staged && (!isReachable(real) || real.startsWith(`${realpathSync(STAGE)}/`));
  const inner = [
    ...ISOLATION,
    ...systemMounts(),
    ...['--proc', '/proc', '--dev', '/dev', '--chdir', '/'],
    ...options,
    ...own.flatMap(({ source, target }, index) => [
      '--ro-bind',
      staged ? stage(index) : source,
      target,
    ]),
    ...['--remount-ro', '/dev', '--remount-ro', '/'],
  ];
  const outer = [
    ...['--dev-bind', '/', '/', '--tmpfs', STAGE, '--die-with-parent', '--chdir', '/'],
    ...own.flatMap(({ source }, index) => ['--ro-bind', source, stage(index)]),
    ...(movesBwrap ? ['--ro-bind', real, stage('bwrap')] : []),
  ];
  const becomeNobody = [
    // The outer one drops the right to signal another user, so its death would not reach the inner one.
    // This shell keeps that right, and dies with it.
    ...['sh', '-c', '"$@"; exit', 'sh'],
    'setpriv',
    `--reuid=${SANDBOX_USER}`,
    `--regid=${SANDBOX_USER}`,
    '--clear-groups',
  ];
  const waits = ['--args', String(pipes), '--'];
  const innerBwrap = movesBwrap ? stage('bwrap') : real;
  const launched: Command = launcher ? [...launcher, innerBwrap] : [innerBwrap];
  const [program, ...words]: Command = staged
    ? [bwrap, ...waits, ...becomeNobody, ...launched, ...inner, '--', ...command]
    : [...launched, ...waits, ...command];

  const child = spawn(program, words, {
    cwd: '/',
    env: environment,
    stdio: new Array<'pipe'>(pipes + 1).fill('pipe'),
    // Its own process group, so that Ctrl-C reaches only us.
    detached: true,
    ...(isRoot() && !staged && { uid: SANDBOX_USER, gid: SANDBOX_USER }),
  });
  // Whatever ended it, a child that it had only just made would wait for it for ever, and hold the pipes.
  child.once('exit', () => killGroup(child));
  // Its death is reported by 'close'.
  const argumentPipe = (child.stdio[pipes] as Writable).on('error', () => undefined);
  const release = () => argumentPipe.end(`${(staged ? outer : inner).join('\0')}\0`);
  return { child, staged, release };
}
