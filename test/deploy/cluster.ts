// Starts the Kubernetes of ./node, and speaks to it.

import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { inject, vi } from 'vitest';
import { writeFiles } from '../files.ts';
import { run } from './programs.ts';

const NODE = 'kubernetes-node';
const IMAGES = [
  ...['pause', 'redis', 'postgres', 'prometheus'].map((name) => `stand-in/${name}:local`),
  'ludus:local',
  'ludus-toolchains:local',
];
/** Not --privileged, which also asks for rights that a confined root may lack, and for every device. */
const RIGHTS = [
  ...['SYS_ADMIN', 'NET_ADMIN', 'SYS_PTRACE', 'SYS_NICE'].map((name) => `--cap-add=${name}`),
  ...['seccomp', 'apparmor', 'systempaths'].map((name) => `--security-opt=${name}=unconfined`),
  // A privileged pod's own rule may be no wider than the node's.
  '--device-cgroup-rule=a *:* rwm',
];
const WAIT = { timeout: 600_000, interval: 3000 };
const folder = path.join(inject('scratch'), 'cluster');

export const kubectl = (words, input = undefined) =>
  run(['kubectl', ...(typeof words === 'string' ? words.split(' ') : words)], {
    input,
    cwd: inject('checkout'),
    env: { KUBECONFIG: path.join(folder, 'kubeconfig'), KUBECACHEDIR: path.join(folder, 'cache') },
  });

export const get = async (words) => JSON.parse(await kubectl(`get ${words} --output json`));

/** Pod Security only warns of a Deployment whose pods it will refuse. */
export const apply = (objects, flags = '') =>
  kubectl(
    `apply --warnings-as-errors --filename -${flags}`,
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }),
  );

/** Like a provisioner's, it belongs to root until the kubelet hands it to the pod's group. */
const volume = (name) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  metadata: { name },
  spec: {
    capacity: { storage: '100Gi' },
    accessModes: ['ReadWriteOnce'],
    local: { path: `/var/lib/volumes/${name}` },
    nodeAffinity: {
      required: {
        nodeSelectorTerms: [
          { matchExpressions: [{ key: 'kubernetes.io/os', operator: 'Exists' }] },
        ],
      },
    },
  },
});

/** Fails at once if the node has ended. */
function untilItWorks(attempt) {
  async function requireNode() {
    if ((await run(`docker inspect --format {{.State.Running}} ${NODE}`)) === 'true') return false;
    throw new Error(await run(['sh', '-c', `docker logs ${NODE} 2>&1`]));
  }
  return vi.waitUntil(() => attempt().then(() => true, requireNode), WAIT);
}

/** Returns the node's address. */
export async function startCluster() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeFiles(folder, {
    'accounts.key': privateKey.export({ type: 'pkcs1', format: 'pem' }),
    'tokens.csv': `${randomUUID()},admin,1,system:masters\n`,
  });
  // On disk, since the engine's own data is in memory.
  const images = path.join(inject('scratch'), 'containerd');
  mkdirSync(images);
  const volumes = [
    `${folder}:/cluster`,
    `${images}:/var/lib/containerd`,
    '/var/lib/kubelet',
    `${process.env.LUDUS_SUPPLIES}/tools/bin:/tools:ro`,
    `${inject('checkout')}/test/deploy/node:/node:ro`,
  ];
  await run([
    ...`docker run --detach --name ${NODE} --cgroupns private --tmpfs /run:exec`.split(' '),
    ...RIGHTS,
    ...volumes.map((each) => `--volume=${each}`),
    'stand-in/machine:local',
    '/node',
  ]);
  await untilItWorks(() => run(`docker exec ${NODE} ctr version`));
  const load = `docker exec --interactive ${NODE} ctr --namespace k8s.io images import -`;
  await run(['bash', '-o', 'pipefail', '-c', `docker save ${IMAGES.join(' ')} | ${load}`]);
  await untilItWorks(() => kubectl('wait node --all --for condition=Ready'));
  await apply(['a', 'b', 'c', 'd'].map(volume));
  return run(`docker exec ${NODE} hostname -i`);
}

export const stopCluster = () => run(`docker rm --force --volumes ${NODE}`);
