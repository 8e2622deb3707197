import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { askPrometheus } from '../prometheus.ts';
import { apply, get, kubectl, startCluster, stopCluster } from './cluster.ts';
import { expectProcessesToPlay, expectUndisturbed, slotsOf } from './evaluations.ts';
import { OVERLAYS, combine, render, workloadsIn } from './manifests.ts';
import { outsideServers } from './outside-servers.ts';
import { logEntries } from './programs.ts';

/** These kinds come with KEDA and the Prometheus Operator, which this cluster lacks. */
const isBuiltIn = ({ kind }) => !['ScaledObject', 'PodMonitor'].includes(kind);
const named = (name) => `--selector app.kubernetes.io/name=${name}`;

let node;
let client;
beforeAll(async () => (node = await startCluster()));
afterAll(stopCluster);
beforeEach(({ onTestFailed }) => {
  onTestFailed(async () => {
    console.log(await kubectl('get pods,events --all-namespaces'));
    console.log(await kubectl('logs --selector app.kubernetes.io/name --prefix --ignore-errors'));
  });
});

/** Changes only the upstream images, and the CPU requests, which a small node could not grant. */
function forThisNode(objects) {
  const runnable = objects.filter(
    (object) => isBuiltIn(object) && object.metadata.name !== 'grafana',
  );
  for (const { spec } of workloadsIn(runnable)) {
    for (const container of spec.template.spec.containers) {
      if (!container.image.startsWith('ludus'))
        container.image = `stand-in/${container.name}:local`;
      container.resources.requests.cpu = '100m';
    }
  }
  return runnable;
}

const rolledOut = (name, namespace = 'ludus') =>
  kubectl(`rollout status deployment/${name} --namespace ${namespace} --timeout 10m`);
const secret = async (name, key) => atob((await get(`secret ${name}`)).data[key]);
const podsOf = async (name) => (await get(`pods ${named(name)}`)).items;
const logOf = async (name) => logEntries(await kubectl(`logs ${named(name)} --tail -1`));

/** Through kube-proxy, which follows the coordinators as they change. */
async function install(objects) {
  await apply(forThisNode(objects));
  for (const name of ['coordinator', 'results', 'worker']) await rolledOut(name);
  await kubectl('expose service ludus --name entrance --type NodePort');
  const [{ nodePort }] = (await get('service entrance')).spec.ports;
  const LUDUS_SERVER = `http://${node}:${nodePort}`;
  await expect.poll(async () => (await fetch(`${LUDUS_SERVER}/readyz`)).status).toBe(200);
  return { LUDUS_SERVER, LUDUS_TOKEN: await secret('ludus-admin', 'token') };
}

describe('the API server', () => {
  it.each(['base', ...OVERLAYS])('accepts %s without a warning', async (folder) => {
    const objects = (await render(folder)).filter(isBuiltIn);
    await apply(objects.filter(({ kind }) => kind === 'Namespace'));
    const accepted = await apply(objects, ' --dry-run=server');
    expect(accepted.split('\n')).toHaveLength(objects.length);
  });

  it("refuses the process workers in the services' namespace", async () => {
    const worker = workloadsIn(await render('overlays/process-workers')).find(
      ({ metadata }) => metadata.name === 'process-worker',
    );
    worker.metadata.namespace = 'ludus';
    await expect(apply([worker], ' --dry-run=server')).rejects.toThrow(/PodSecurity "restricted/);
  });
});

describe('the base', () => {
  it('comes up from one apply, with four replicas migrating at once and no restart', async () => {
    client = await install(await render('base'));
    const pods = (await Promise.all(['coordinator', 'results', 'worker'].map(podsOf))).flat();
    expect(pods.map(({ status }) => status.containerStatuses[0].restartCount)).toEqual([
      0, 0, 0, 0, 0,
    ]);
  });

  it('keeps its secrets at the next apply', async () => {
    await expect.poll(async () => (await get('jobs')).items).toEqual([]);
    expect(await apply(forThisNode(await render('base')))).toContain(
      'job.batch/make-secrets created',
    );
    await expect.poll(async () => (await get('jobs')).items).toEqual([]);
    expect(await secret('ludus-admin', 'token')).toBe(client.LUDUS_TOKEN);
  });

  it('gives the local digest while workers go from 1 to 3 to 1, and the services roll', async () => {
    const scale = (count) => async () => {
      await kubectl(`scale deployment/worker --replicas ${count}`);
      await expect.poll(() => slotsOf(client)).toEqual(new Array(count).fill(2));
    };
    const roll = (name) => async () => {
      const names = async () => (await podsOf(name)).map(({ metadata }) => metadata.name);
      const old = await names();
      await kubectl(`rollout restart deployment/${name}`);
      await rolledOut(name);
      await expect.poll(async () => (await names()).filter((pod) => old.includes(pod))).toEqual([]);
    };
    await expectUndisturbed(client, scale(3), roll('coordinator'), scale(1), roll('results'));
  });
});

describe('the monitoring overlay', () => {
  it('has Prometheus scrape every replica, and load the rules', async () => {
    await apply(forThisNode(await render('overlays/monitoring')));
    await kubectl('expose service prometheus --name figures --type NodePort');
    const url = `http://${node}:${(await get('service figures')).spec.ports[0].nodePort}`;
    await expect.poll(() => askPrometheus(url, 'sort(sum by (job) (up))')).toEqual([1, 2, 2]);
    expect(await (await fetch(`${url}/api/v1/rules`)).text()).toContain('LudusWorkerSuspect');
  });
});

describe('a managed cluster with process workers', () => {
  it('comes up on outside servers that speak only TLS', async () => {
    await kubectl('delete namespace ludus ludus-processes');
    await apply(await outsideServers());
    client = await install(await combine('process-workers', 'managed'));
    await rolledOut('process-worker', 'ludus-processes');
    await expect.poll(() => slotsOf(client)).toEqual([2, 2]);
  });

  it('warns that Redis evicts keys, though it may not use CONFIG', async () => {
    expect(await logOf('coordinator')).toContainEqual(
      expect.objectContaining({ policy: 'volatile-lru' }),
    );
  });

  it.each([
    ['Redis', 'results'],
    ['PostgreSQL', 'evaluations list'],
  ])("refuses %s's certificate without the operator's authority", async (server, command) => {
    const doubting = 'env NODE_EXTRA_CA_CERTS= LUDUS_WAIT_SECONDS=0';
    await expect(
      kubectl(`exec deployment/results -- ${doubting} ludus ${command}`),
    ).rejects.toThrow(new RegExp(`${server} at .*certificate`));
  });

  it('plays processes, each under cgroups', async () => {
    const doctor = 'exec deployment/process-worker --namespace ludus-processes -- ludus doctor';
    expect(await kubectl(doctor)).toMatch(/CPU time by cgroup.*memory by cgroup/s);
    await expectProcessesToPlay(client, ['python']);
  });
});
