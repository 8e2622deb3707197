// Redis and PostgreSQL as a provider runs them: TLS only, under an authority of its own, with no CONFIG.

import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { tempFolder } from '../files.ts';
import { run } from './programs.ts';

const secret = (namespace, name, stringData) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace },
  stringData,
});

async function makeCertificates() {
  const cwd = tempFolder();
  const make = (name, more) =>
    run(
      `openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=${name} -keyout ${name}.key -out ${name}.crt ${more}`,
      { cwd },
    );
  await make('ca', '-addext basicConstraints=critical,CA:TRUE');
  await make(
    'server',
    '-CA ca.crt -CAkey ca.key -addext subjectAltName=DNS:redis.outside.svc,DNS:postgres.outside.svc',
  );
  const read = (name) => [name, readFileSync(path.join(cwd, name), 'utf8')];
  return Object.fromEntries(['ca.crt', 'server.crt', 'server.key'].map(read));
}

function server(name, port, container) {
  const metadata = { name, namespace: 'outside', labels: { name } };
  const volumeMounts = [{ name: 'tls', mountPath: '/tls' }];
  const spec = {
    securityContext: { runAsUser: 999, fsGroup: 999 },
    serviceAccountName: 'server',
    containers: [{ name, image: `stand-in/${name}:local`, volumeMounts, ...container }],
    volumes: [{ name: 'tls', secret: { secretName: 'tls', defaultMode: 0o440 } }],
  };
  return [
    { apiVersion: 'v1', kind: 'Pod', metadata, spec },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata,
      spec: { selector: { name }, ports: [{ port }] },
    },
  ];
}

/** The servers, and the Secrets that an operator would make for them. */
export async function outsideServers() {
  const files = await makeCertificates();
  const password = randomUUID();
  const redis = `redis-server --port 0 --tls-port 6380 --tls-auth-clients no --requirepass ${password}
    --tls-cert-file /tls/server.crt --tls-key-file /tls/server.key --dir /tmp
    --maxmemory-policy volatile-lru --rename-command CONFIG ${randomUUID()}`;
  const postgres = `postgres -c ssl=on -c ssl_cert_file=/tls/server.crt -c ssl_key_file=/tls/server.key
    -c hba_file=/tls/hba.conf -c unix_socket_directories=/tmp`;
  const settings = { POSTGRES_USER: 'owner', POSTGRES_DB: 'games', POSTGRES_PASSWORD: password };
  const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  return [
    namespace('outside'),
    namespace('ludus'),
    // A pod is refused until its account exists.
    {
      apiVersion: 'v1',
      kind: 'ServiceAccount',
      metadata: { name: 'server', namespace: 'outside' },
    },
    secret('outside', 'tls', { ...files, 'hba.conf': 'hostssl all all all scram-sha-256\n' }),
    ...server('redis', 6380, { args: redis.split(/\s+/) }),
    ...server('postgres', 5432, {
      args: postgres.split(/\s+/),
      env: Object.entries(settings).map(([name, value]) => ({ name, value })),
    }),
    secret('ludus', 'ludus-ca', { 'ca.crt': files['ca.crt'] }),
    secret('ludus', 'ludus-redis', { url: `rediss://:${password}@redis.outside.svc:6380` }),
    secret('ludus', 'ludus-database', {
      url: `postgres://owner:${password}@postgres.outside.svc/games`,
    }),
  ];
}
