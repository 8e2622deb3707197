import { messageOf } from '@ludus/contracts';
import type { DockerOptions } from 'dockerode';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { readerOf, type Environment } from '../settings.ts';

export interface Endpoint {
  /** As in DOCKER_HOST. */
  readonly address: string;
  /** The setting that names it. A socket that is only a usual place has none. */
  readonly namedBy?: string;
  /** A folder with ca.pem, cert.pem and key.pem, if it speaks TLS. */
  readonly certificates?: string | undefined;
}

const configSchema = z.object({ currentContext: z.string().optional() });
const contextSchema = z.object({ Endpoints: z.object({ docker: z.object({ Host: z.string() }) }) });

function readJson<Value>(file: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

function contextEndpoint(configFolder: string, name: string): Endpoint | undefined {
  const id = createHash('sha256').update(name).digest('hex');
  const contexts = path.join(configFolder, 'contexts');
  const context = readJson(path.join(contexts, 'meta', id, 'meta.json'), contextSchema);
  if (!context) return undefined;
  const tls = path.join(contexts, 'tls', id, 'docker');
  return {
    address: context.Endpoints.docker.Host,
    namedBy: `the Docker context "${name}"`,
    certificates: existsSync(tls) ? tls : undefined,
  };
}

/** Where an engine may be, in order. One that a variable names is the only one. Contacts none. */
export function listEndpoints(environment: Environment, home: string): Endpoint[] {
  const text = readerOf(environment);
  const configFolder = text('DOCKER_CONFIG') ?? path.join(home, '.docker');
  const address = text('DOCKER_HOST');
  if (address !== undefined) {
    const secure = text('DOCKER_TLS_VERIFY') ?? text('DOCKER_TLS');
    const certificates = secure && (text('DOCKER_CERT_PATH') ?? configFolder);
    return [{ address, namedBy: 'DOCKER_HOST', certificates }];
  }

  const asked = text('DOCKER_CONTEXT');
  const name =
    asked ?? readJson(path.join(configFolder, 'config.json'), configSchema)?.currentContext;
  const context = name === undefined ? undefined : contextEndpoint(configFolder, name);
  if (asked !== undefined && asked !== 'default') {
    if (context) return [context];
    throw new Error(`DOCKER_CONTEXT names "${asked}", which \`docker context ls\` does not list`);
  }

  const runtime = text('XDG_RUNTIME_DIR');
  const sockets = [
    '/var/run/docker.sock',
    ...(runtime === undefined ? [] : [path.join(runtime, 'docker.sock')]),
    ...['.docker/run', '.docker/desktop', '.colima/default', '.config/colima/default'].map(
      (folder) => path.join(home, folder, 'docker.sock'),
    ),
    ...(runtime === undefined ? [] : [path.join(runtime, 'podman/podman.sock')]),
    '/run/podman/podman.sock',
  ];
  return [
    ...(context ? [context] : []),
    ...sockets.map((socket) => ({ address: `unix://${socket}` })),
  ];
}

export const socketOf = ({ address }: Endpoint) => /^unix:\/\/(.+)/.exec(address)?.[1];

/** Every field is given, because dockerode fills what is left out from the environment. */
export function optionsFor(endpoint: Endpoint): DockerOptions {
  const { address, certificates } = endpoint;
  const socketPath = socketOf(endpoint);
  if (socketPath !== undefined) return { socketPath, host: '', protocol: 'http' };
  // Dockerode's SSH client would accept any host key.
  if (address.startsWith('ssh://'))
    throw new Error('Ludus does not speak SSH. Forward the socket with `ssh -L`, and name that');
  const url = URL.parse(address.includes('://') ? address : `tcp://${address}`);
  if (url?.protocol !== 'tcp:' || !url.hostname)
    throw new Error('write it as unix:///PATH or tcp://HOST:PORT');
  const host = url.hostname;
  if (certificates === undefined) return { host, port: url.port || 2375, protocol: 'http' };
  try {
    const [ca, cert, key] = ['ca', 'cert', 'key'].map((name) =>
      readFileSync(path.join(certificates, `${name}.pem`)),
    );
    return { host, port: url.port || 2376, protocol: 'https', ca, cert, key };
  } catch (error) {
    throw new Error(`its certificates cannot be read: ${messageOf(error)}`, { cause: error });
  }
}
