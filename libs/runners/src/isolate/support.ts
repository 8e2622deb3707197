import { ServiceError } from '@ludus/contracts';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const UPGRADE = 'use Node 22 or later, for which a fixed release exists, or bubblewrap';

/** Nothing unless it has its native part, which is missing where npm did not run the script that compiles it. */
export function isolatedVmVersion(from = import.meta.url): string | undefined {
  try {
    const manifest = createRequire(from).resolve('isolated-vm/package.json');
    const within = createRequire(manifest);
    const { version } = within(manifest) as { version: string };
    if (version.startsWith('5.')) within.resolve('./out/isolated_vm.node');
    else (within('node-gyp-build') as { path(folder: string): string }).path(dirname(manifest));
    return version;
  } catch {
    return undefined;
  }
}

/** What is wrong with a release of isolated-vm as a sandbox, if anything. */
export function knownEscape(version: string): string | undefined {
  if (!version.startsWith('5.')) return undefined;
  return `isolated-vm ${version}, the last for Node 20, has a known sandbox escape (GHSA-864f-rcv7-6rh4)`;
}

/**
 * Throws if isolates may not run here, and returns a warning if they run at some risk. `forStrangers`
 * says that nobody has vouched for the bots, and `unconfined` why an escape would not end inside bubblewrap.
 */
export function admitIsolates(
  forStrangers: boolean,
  version: string | undefined,
  unconfined: string | undefined,
): string | undefined {
  if (version === undefined) {
    throw new ServiceError(
      'isolated-vm is not installed, or not compiled. It has no binary for some machines, and then needs python3, make and a C++ compiler. Install them, and then Ludus again, on npm 12 with --allow-scripts=isolated-vm',
    );
  }
  const escape = unconfined === undefined ? undefined : knownEscape(version);
  if (escape && forStrangers) {
    throw new ServiceError(
      `${escape}, so outside bubblewrap (${unconfined ?? ''}) it runs no bots that may be strangers'; ${UPGRADE}. Bots that you trust can run with --sandbox none`,
    );
  }
  return escape && `${escape}. Run only bots that you trust, or ${UPGRADE}`;
}
