// A worker's own network trouble must fail the job, and not the bot. But a bot's owner can bring about the
// same errors, with their DNS or their router, and a failed job is played again. So a name is looked up
// only between matches, an address that has just worked outlasts a bad answer, and an error that could be
// either side's is the worker's only if a control fails too.

import { ServiceError } from '@ludus/contracts';
import { ForbiddenHost, type AllowedHosts, type Endpoint } from '@ludus/programs';
import { randomUUID } from 'node:crypto';
import dgram from 'node:dgram';
import dns from 'node:dns/promises';
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { within } from '../waiting.ts';
import { codeOf, describeError } from './http-exchange.ts';

/** Longer than a batch takes to go from one match to the next, and short enough that the address is still the bot's. */
const PROVEN_MS = 10 * 60_000;
/** Three of these stay well short of the time after which a silent batch is taken over. */
const LOOKUP_MS = 5000;
/** No other machine can cause these, at an address to which there is a route. */
const OWN_FAILURES = [
  'EMFILE',
  'ENFILE',
  'ENOBUFS',
  'ENOMEM',
  'EAI_MEMORY',
  'EADDRNOTAVAIL',
  'EADDRINUSE',
  'ENETDOWN',
];
/** From this machine's routing table, or from any router on the way. */
const UNREACHABLE = ['ENETUNREACH', 'EHOSTUNREACH'];

export type Addresses = readonly [string, ...string[]];

export const outOfReach = (why: string) =>
  new ServiceError(`this machine cannot call a bot's URL: ${why}`, { code: 'url-out-of-reach' });

/** Node tries each address, and reports them together. */
const codesOf = (error: unknown) =>
  error instanceof AggregateError ? error.errors.map(codeOf) : [codeOf(error)];

async function inTime<Value>(lookingUp: Promise<Value>): Promise<Value> {
  const found = await within(LOOKUP_MS, lookingUp);
  if (found) return found;
  throw Object.assign(new Error('the look-up timed out'), { code: 'EAI_AGAIN' });
}

/** Why this machine has no route there, if so. Connecting a UDP socket asks the kernel, and sends nothing. */
async function whyNoRoute(address: string, port: number): Promise<unknown> {
  const socket = dgram.createSocket(isIPv6(address) ? 'udp6' : 'udp4');
  try {
    const connected = once(socket, 'connect');
    socket.connect(port, address);
    await connected;
    return undefined;
  } catch (error) {
    // A policy against UDP says nothing of the route.
    return codeOf(error) === 'EPERM' ? undefined : error;
  } finally {
    socket.close();
  }
}

/** No cache holds a new name, and no bot's owner answers for one right under a top-level domain. */
function resolverWorks(host: string): Promise<boolean> {
  const domain = host.split('.').findLast(Boolean) ?? '';
  return inTime(dns.lookup(`${randomUUID()}.${domain}.`)).then(
    () => true,
    (error: unknown) => codeOf(error) === 'ENOTFOUND',
  );
}

/** Finds a service's addresses, and says whose failure it is when they cannot be had or reached. */
export class AddressBook {
  private readonly proven = new Map<string, { address: string; at: number }>();

  constructor(private readonly hosts: AllowedHosts) {}

  noteConnection({ host }: Endpoint, address: string): void {
    this.proven.set(host, { address, at: performance.now() });
  }

  /** Throws a ServiceError if the failure is this machine's, a ForbiddenHost, or the bot's own error. */
  async find(endpoint: Endpoint): Promise<Addresses> {
    try {
      return await this.routable(endpoint);
    } catch (error) {
      const address = this.provenAddress(endpoint);
      if (address !== undefined) return [address];
      if (error instanceof ServiceError || error instanceof ForbiddenHost) throw error;
      if (codeOf(error) === 'ENOTFOUND') throw error;
      if (OWN_FAILURES.includes(codeOf(error)) || !(await resolverWorks(endpoint.host)))
        throw outOfReach(describeError(error));
      // The resolver may have only just come back.
      return this.routable(endpoint);
    }
  }

  /** Throws a ServiceError if a connection to these addresses failed through this machine. */
  async ruleOutOwnFailure(endpoint: Endpoint, addresses: Addresses, error: unknown): Promise<void> {
    const codes = codesOf(error);
    if (codes.some((code) => OWN_FAILURES.includes(code))) throw outOfReach(describeError(error));
    // A bot that has not been reached has no match to escape from.
    if (codes.every((code) => code === 'ENETUNREACH') && this.provenAddress(endpoint) === undefined)
      throw outOfReach(describeError(error));
    if (codes.every((code) => UNREACHABLE.includes(code)))
      await this.withRoutes(endpoint, addresses);
  }

  private provenAddress({ host }: Endpoint): string | undefined {
    const last = this.proven.get(host);
    return last && performance.now() - last.at < PROVEN_MS ? last.address : undefined;
  }

  private async routable(endpoint: Endpoint): Promise<Addresses> {
    return this.withRoutes(endpoint, await inTime(this.hosts.resolve(endpoint)));
  }

  private async withRoutes({ port }: Endpoint, addresses: Addresses): Promise<Addresses> {
    const problems = await Promise.all(addresses.map((address) => whyNoRoute(address, port)));
    const [first, ...others] = addresses.filter((_, index) => problems[index] === undefined);
    if (first === undefined) throw outOfReach(describeError(problems[0]));
    return [first, ...others];
  }
}
