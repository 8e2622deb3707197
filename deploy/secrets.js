// Runs in a Kubernetes Job, so that the manifests hold no password and the first apply needs none.
//
//   secrets.js make NAME...             makes those that are missing, and never changes one
//   secrets.js copy NAMESPACE NAME...   copies these into the Job's own namespace

import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const account = (file) =>
  readFileSync(`/var/run/secrets/kubernetes.io/serviceaccount/${file}`, 'utf8');
const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
const API = `https://${isIPv6(host) ? `[${host}]` : host}:${port}/api/v1`;
const HERE = account('namespace');
const [NOT_FOUND, CONFLICT] = [404, 409];

const CONTENTS = {
  'ludus-admin': (token) => ({ token }),
  'ludus-worker': (token) => ({ token }),
  'ludus-metrics': (token) => ({ token }),
  'ludus-grafana': (password) => ({ password }),
  'ludus-redis': (password) => ({ password, url: `redis://:${password}@redis.${HERE}.svc:6379` }),
  'ludus-database': (password) => ({
    password,
    url: `postgres://ludus:${password}@postgres.${HERE}.svc:5432/ludus`,
  }),
};

/** Returns nothing if the answer has the status `expected`. */
async function call(method, path, body, expected) {
  const response = await fetch(`${API}/namespaces/${path}`, {
    method,
    headers: { authorization: `Bearer ${account('token')}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });
  const answer = await response.json();
  if (response.status === expected) return undefined;
  if (!response.ok) throw new Error(`${method} ${path}: ${answer.message}`);
  return answer;
}

const create = (secret) => call('POST', `${HERE}/secrets`, secret, CONFLICT);

async function make(name) {
  const stringData = CONTENTS[name](randomBytes(32).toString('hex'));
  console.log((await create({ metadata: { name }, stringData })) ? 'made' : 'kept', name);
}

async function copy(namespace, name) {
  let source;
  while (!(source = await call('GET', `${namespace}/secrets/${name}`, undefined, NOT_FOUND))) {
    console.log('waiting for', name);
    await sleep(2000);
  }
  const secret = { metadata: { name }, data: source.data };
  if (!(await create(secret))) await call('PUT', `${HERE}/secrets/${name}`, secret);
  console.log('copied', name);
}

const [command, ...words] = process.argv.slice(2);
if (command === 'copy') for (const name of words.slice(1)) await copy(words[0], name);
else for (const name of words) await make(name);
