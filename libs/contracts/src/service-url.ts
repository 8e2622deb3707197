// The URL of a database or a queue, as psql and redis-cli read it. `URL` would refuse an empty host, end a password
// at "#" or "?", and read "+" as a space.

import { InputError } from './errors.ts';

export interface ServiceUrl {
  readonly scheme: string;
  /** What comes before the "@", split at its first colon. */
  readonly credentials: readonly string[];
  readonly host: string;
  readonly port: string;
  /** With its first slash. */
  readonly path: string;
  readonly parameters: Readonly<Partial<Record<string, string>>>;
}

/** The credentials end at the last "@" before the parameters. */
const PARTS = /^(\w+):\/\/(?:(?!\/)((?:(?!\?\w+=).)*)@)?([^/?]*)([^?]*)(?:\?(.*))?$/;
const HOST_AND_PORT = /^(?:\[(.+)\]|([^:]*))(?::(.*))?$/;

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A "%" that starts no escape stands for itself.
    return text;
  }
}

function splitOnce(text: string, separator: string): string[] {
  const at = text.indexOf(separator);
  return (at < 0 ? [text] : [text.slice(0, at), text.slice(at + 1)]).map(decode);
}

/** No message repeats any of the text, which may hold a password. `setting` is its name. */
export function parseServiceUrl(
  setting: string,
  text: string,
  schemes: readonly string[],
): ServiceUrl {
  const [, given = '', credentials, authority = '', path = '', query = ''] = PARTS.exec(text) ?? [];
  const scheme = given.toLowerCase();
  if (!schemes.includes(scheme)) {
    const starts = schemes.map((each) => `${each}://`).join(' or ');
    throw new InputError(`${setting} must be a URL that starts with ${starts}`);
  }
  const pairs = query.split('&').map((pair) => splitOnce(pair, '='));
  const parameters = Object.fromEntries(pairs.filter(([, value]) => value)) as Record<
    string,
    string
  >;
  const [, address, name = '', ownPort = ''] = HOST_AND_PORT.exec(authority) ?? [];
  const { host = decode(address ?? name), port = ownPort } = parameters;
  if (`${authority}${host}`.includes(','))
    throw new InputError(`${setting} must name one host: the primary, or a name that follows it`);
  if (port !== '' && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65_535)) {
    throw new InputError(
      `${setting} must have a port from 1 to 65535, or none; write an IPv6 address as [::1]`,
    );
  }
  return {
    scheme,
    credentials: credentials === undefined ? [] : splitOnce(credentials, ':'),
    host,
    port,
    path: decode(path),
    parameters,
  };
}

/** Without credentials or parameters, for messages. */
export function describeServiceUrl({ scheme, host, port, path }: ServiceUrl): string {
  const isSocket = host.startsWith('/');
  const name = isSocket ? '' : host.includes(':') ? `[${host}]` : host;
  return `${scheme}://${name}${port && `:${port}`}${path === '/' ? '' : path}${isSocket ? `?host=${host}` : ''}`;
}

/** OpenSSL's ways of saying that nobody whom it trusts has signed a certificate. */
export const isUnknownAuthority = (error: unknown) =>
  /SELF_SIGNED_CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE|UNABLE_TO_GET_ISSUER_CERT/.test(
    String((error as { code?: unknown } | undefined)?.code),
  );
