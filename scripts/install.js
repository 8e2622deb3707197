import { spawnSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { inCheckout, readIfThere, runStep } from './checkout.js';

const STAMP = inCheckout('node_modules', '.ludus-platform');
/** isolated-vm is native code, so another Node needs another build of it. */
const PLATFORM = `${process.platform} ${process.arch} ${process.versions.modules}`;
/** By Node's major version. The lockfile holds the release for 24 and later. */
const OLDER_ISOLATED_VM = { 20: '5.0.4', 22: '6.2.0' };
const NPM_FLAGS = [
  '--no-audit',
  '--no-fund',
  '--loglevel=error',
  '--global=false',
  '--dry-run=false',
  '--prefix=.',
];

const modifiedAt = (...steps) =>
  statSync(inCheckout(...steps), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** npm writes its own lockfile in node_modules last, so an install that was cut short has none. */
export const hasPackages = () =>
  modifiedAt('node_modules', '.package-lock.json') >= modifiedAt('package-lock.json') &&
  modifiedAt('node_modules', 'typescript') > 0;

export const isInstalled = () => hasPackages() && readIfThere(STAMP) === PLATFORM;

/** No package but isolated-vm needs its install script, and one of them would send telemetry. */
export function installPackages() {
  runStep('installing packages', 'npm', [
    'ci',
    '--ignore-scripts',
    '--include=dev',
    '--include=optional',
    ...NPM_FLAGS,
  ]);
}

function isolatedVmLoads() {
  const args = ['--no-node-snapshot', '--eval', 'require("isolated-vm")'];
  return spawnSync(process.execPath, args, { cwd: inCheckout() }).status === 0;
}

function installIsolatedVm() {
  const major = parseInt(process.versions.node);
  const older = OLDER_ISOLATED_VM[major];
  if (older) {
    const add = [
      'install',
      '--no-save',
      '--ignore-scripts',
      '--include=dev',
      `isolated-vm@${older}`,
    ];
    runStep(`adding the isolated-vm for Node ${major}`, 'npm', [...add, ...NPM_FLAGS]);
    if (isolatedVmLoads()) return;
  }
  const doing =
    'compiling isolated-vm (once, for about two minutes; it needs python3, make and a C++ compiler)';
  // npm 12 runs its script only because `allowScripts` in package.json names it.
  runStep(doing, 'npm', ['rebuild', 'isolated-vm', '--ignore-scripts=false', ...NPM_FLAGS]);
  if (!isolatedVmLoads())
    throw new Error('isolated-vm does not load; delete node_modules and try again');
}

export function install() {
  const installedFor = readIfThere(STAMP) ?? PLATFORM;
  if (!hasPackages() || installedFor !== PLATFORM) installPackages();
  if (!isolatedVmLoads()) installIsolatedVm();
  writeFileSync(STAMP, PLATFORM);
}
