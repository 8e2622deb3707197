import { ServiceError } from '@ludus/contracts';
import { createRequire } from 'node:module';

const UPGRADE = 'use Node 22 or later, for which a fixed release exists, or bubblewrap';

export function isolatedVmVersion(): string | undefined {
  try {
    return (createRequire(import.meta.url)('isolated-vm/package.json') as { version: string })
      .version;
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
      'isolated-vm is not installed. Where it has no binary it needs python3, make and a C++ compiler; install them, then Ludus again',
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
