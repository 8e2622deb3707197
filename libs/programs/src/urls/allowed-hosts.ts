// Which URLs a server may call. Whoever registers a bot chooses its host's name, and may also choose
// what that resolves to, so a name opens only public addresses.

import { InputError } from '@ludus/contracts';
import dns from 'node:dns/promises';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { domainToASCII } from 'node:url';

const SETTING = 'LUDUS_URL_HOSTS';

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function rangesOf(...ranges: string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [address = '', bits] = range.split('/');
    if (bits === undefined) list.addAddress(address, familyOf(address));
    else list.addSubnet(address, Number(bits), familyOf(address));
  }
  return list;
}

const LOOPBACK = ['127.0.0.0/8', '::1'];
const NOT_PUBLIC = [
  ...LOOPBACK,
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '169.254.0.0/16', '172.16.0.0/12'],
  ...['192.0.0.0/24', '192.168.0.0/16', '198.18.0.0/15', '224.0.0.0/3'],
  // Teredo and 6to4, which carry any IPv4 address.
  ...['2001::/32', '2002::/16'],
];
/** Made at first need, since Node's first look at an IPv6 address would slow every command's start. */
let known: { globalIpv6: BlockList; notPublic: BlockList } | undefined;

function isPublic(address: string): boolean {
  known ??= { globalIpv6: rangesOf('2000::/3'), notPublic: rangesOf(...NOT_PUBLIC) };
  const family = familyOf(address);
  const isGlobal = family === 'ipv4' || known.globalIpv6.check(address, family);
  return isGlobal && !known.notPublic.check(address, family);
}

export interface Endpoint {
  /** A name or an address, without brackets. */
  readonly host: string;
  readonly port: number;
}

export function endpointOf({ hostname, port, protocol }: URL): Endpoint {
  return {
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || (protocol === 'https:' ? 443 : 80)),
  };
}

type Entry = ({ readonly name: string } | { readonly addresses: BlockList }) & {
  readonly port: number | undefined;
};

function parseEntry(text: string): Entry {
  const bare = text.replace(/^https?:\/\/|\/$/gi, '');
  const [, bracketed, plain, digits] =
    /^(?:\[(.+)\]|([^:]+))(?::(\d{1,5}))?$/.exec(bare) ?? ([] as undefined[]);
  const host = bracketed ?? plain ?? bare;
  const port = digits === undefined ? undefined : Number(digits);
  const [, address = '', bits = 0] = /^([^/]+)(?:\/(\d+))?$/.exec(host) ?? [];
  const name = domainToASCII(host).replace(/\.$/, '');
  if (port === undefined || (port > 0 && port < 2 ** 16)) {
    if (isIP(address) && Number(bits) <= (isIP(address) === 4 ? 32 : 128))
      return { addresses: rangesOf(host), port };
    if (name === 'localhost') return { addresses: rangesOf(...LOOPBACK), port };
    if (!host.includes('/') && !isIP(name) && /^(\*|(\*\.)?[\w-]+(\.[\w-]+)*)$/.test(name))
      return { name, port };
  }
  throw new InputError(
    `${SETTING}: "${text.replace(/^.*@/, '…@')}" is no name, address or range, such as bots.example.org, *.example.org, 10.0.0.7:5000 or 10.0.0.0/24`,
  );
}

function isNamed(pattern: string, host: string): boolean {
  const name = host.replace(/\.$/, '');
  return pattern.startsWith('*') ? name.endsWith(pattern.slice(1)) : name === pattern;
}

/** The operator has not allowed a host. */
export class ForbiddenHost extends InputError {
  constructor({ host, port }: Endpoint, addresses: readonly string[] = []) {
    const where = `port ${port} of ${host}`;
    super(
      addresses.length === 0
        ? `this server may not call ${where}: its operator has not listed that in ${SETTING}`
        : `this server may not call ${where}: it leads to ${addresses.join(', ')}, and a private address must itself be listed in ${SETTING}`,
    );
  }
}

/** Options for a socket, which then connects only to addresses that `AllowedHosts.resolve` gave. */
export function socketOptions(
  endpoint: Endpoint,
  addresses: readonly [string, ...string[]],
): Endpoint & { lookup: LookupFunction } {
  const known: LookupFunction = (_host, { all }, done) => {
    const entries = addresses.map((address) => ({ address, family: isIP(address) }));
    // A socket's listeners are added after it has asked.
    setImmediate(() => (all ? done(null, entries) : done(null, addresses[0], isIP(addresses[0]))));
  };
  return { ...endpoint, lookup: known };
}

export class AllowedHosts {
  static readonly NONE = new AllowedHosts([]);
  /** For a local command, which calls what its user names. */
  static readonly ALL = AllowedHosts.parse('0.0.0.0/0 ::/0');

  private constructor(private readonly entries: readonly Entry[]) {}

  static parse(list: string): AllowedHosts {
    return new AllowedHosts(
      list
        .split(/[\s,;]+/)
        .filter(Boolean)
        .map(parseEntry),
    );
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  allows({ host, port }: Endpoint, address: string): boolean {
    return this.onPort(port).some((entry) =>
      'name' in entry
        ? isNamed(entry.name, host) && isPublic(address)
        : entry.addresses.check(address, familyOf(address)),
    );
  }

  /** The host's addresses that may be called. Throws a ForbiddenHost if none may, or the resolver's error. */
  async resolve(endpoint: Endpoint): Promise<[string, ...string[]]> {
    const { host, port } = endpoint;
    const entries = this.onPort(port);
    const named = entries.some((entry) => 'name' in entry && isNamed(entry.name, host));
    // Even a look-up is a message to a server of the caller's choice.
    if (!named && !entries.some((entry) => 'addresses' in entry)) throw new ForbiddenHost(endpoint);
    const addresses = (await dns.lookup(host, { all: true })).map(({ address }) => address);
    const [first, ...others] = addresses.filter((address) => this.allows(endpoint, address));
    if (first === undefined) throw new ForbiddenHost(endpoint, named ? addresses : []);
    return [first, ...others];
  }

  /** For a coordinator. A name that it cannot resolve is left to the workers, whose network may differ. */
  async refuseEarly(url: URL): Promise<void> {
    if (this === AllowedHosts.ALL) return;
    await this.resolve(endpointOf(url)).catch((error: unknown) => {
      if (error instanceof ForbiddenHost) throw error;
    });
  }

  private onPort(port: number): Entry[] {
    return this.entries.filter((entry) => (entry.port ?? port) === port);
  }
}
