// What docs/operating/deploy.md promises of the manifests and the Compose file. `npm run test:deploy` runs them.

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { OVERLAYS, combine, hasKustomize, render, workloadsIn } from './deploy/manifests.ts';
import { allowedConnections } from './deploy/network-policies.ts';
import { ROOT } from './deploy/programs.ts';

if (!hasKustomize && process.env.CI) throw new Error('In CI, the manifests need Kustomize.');
if (!hasKustomize) console.warn('Skipping the tests of k8s/. To run them, install kubectl.');

const SECRET_SETTING = /TOKEN|PASSWORD|AUTH$|(REDIS|DATABASE)_URL/;
const TOKEN_FILE = parse(
  readFileSync(path.join(ROOT, 'deploy/prometheus/prometheus.yml'), 'utf8'),
).scrape_configs.find(({ job_name }) => job_name === 'results').authorization.credentials_file;
const EVERYTHING = 'scaled process workers on a managed cluster';
const isWorker = (name) => name.endsWith('worker');
const placeOf = ({ metadata }) => `${metadata.namespace}/${metadata.name}`;

describe.runIf(hasKustomize).each(['base', ...OVERLAYS, EVERYTHING])('%s', (folder) => {
  let objects;
  let pods;
  beforeAll(async () => {
    objects = await (folder === EVERYTHING
      ? combine('process-workers', 'cpu-autoscaler', 'cpu-autoscaler-process-workers', 'managed')
      : render(folder));
    pods = workloadsIn(objects).map(({ kind, metadata, spec }) => ({
      kind,
      ...metadata,
      ...spec.template.spec,
    }));
  });
  const ofKind = (wanted) => objects.filter(({ kind }) => kind === wanted);

  it('is restricted, but for process workers, which are alone in their namespace', () => {
    expect(
      ofKind('Namespace').find(({ metadata }) => metadata.name === 'ludus').metadata.labels,
    ).toEqual({
      'pod-security.kubernetes.io/enforce': 'restricted',
      'pod-security.kubernetes.io/warn': 'restricted',
    });
    for (const pod of pods) {
      const apart = ['process-worker', 'copy-secrets'].includes(pod.name);
      expect(pod.namespace).toBe(apart ? 'ludus-processes' : 'ludus');
      expect(pod.automountServiceAccountToken).toBe(pod.kind === 'Job' ? undefined : false);
      expect(Object.keys(pod).filter((key) => key.startsWith('host'))).toEqual([]);
      for (const kind of (pod.volumes ?? []).flatMap(Object.keys))
        expect(['name', 'emptyDir', 'secret', 'configMap']).toContain(kind);
      if (pod.name === 'process-worker') continue;
      expect(pod.securityContext, pod.name).toMatchObject({
        runAsNonRoot: true,
        seccompProfile: { type: 'RuntimeDefault' },
      });
      for (const { securityContext } of pod.containers)
        expect(securityContext, pod.name).toEqual({
          allowPrivilegeEscalation: false,
          readOnlyRootFilesystem: true,
          capabilities: { drop: ['ALL'] },
        });
    }
  });

  it('has resources, probes, disruption budgets and time to drain', () => {
    for (const { kind, name, containers, terminationGracePeriodSeconds } of pods) {
      const [{ resources, readinessProbe, livenessProbe, name: container }] = containers;
      expect(
        resources.requests.cpu && resources.requests.memory && resources.limits.memory,
        name,
      ).toBeTruthy();
      if (isWorker(name)) expect(resources.limits.cpu, name).toBeDefined();
      if (kind !== 'Job') expect(readinessProbe && livenessProbe, name).toBeDefined();
      if (container !== 'ludus') continue;
      expect(terminationGracePeriodSeconds, name).toBeGreaterThan(30);
      expect(
        ofKind('PodDisruptionBudget').map(({ spec }) => spec.selector.matchLabels),
      ).toContainEqual({
        'app.kubernetes.io/name': name,
      });
    }
  });

  it('holds no password, and gives workers only their own', () => {
    expect(ofKind('Secret')).toEqual([]);
    for (const { name, containers } of pods) {
      const secret = (containers[0].env ?? []).filter((each) => SECRET_SETTING.test(each.name));
      const sources = secret.map(({ valueFrom }) => valueFrom?.secretKeyRef.name);
      expect(sources, name).not.toContain(undefined);
      if (isWorker(name)) expect(sources.toSorted()).toEqual(['ludus-redis', 'ludus-worker']);
    }
  });

  it('scales every sort of worker or none, each from its own namespace', () => {
    const scalers = [...ofKind('ScaledObject'), ...ofKind('HorizontalPodAutoscaler')];
    const scaled = scalers.map(
      ({ metadata, spec }) => `${metadata.namespace}/${spec.scaleTargetRef.name}`,
    );
    const workers = ofKind('Deployment').filter(({ metadata }) => isWorker(metadata.name));
    expect(scaled.sort()).toEqual(/keda|scale/.test(folder) ? workers.map(placeOf).sort() : []);
    // An apply would undo the scaler's choice.
    expect(workers.filter(({ spec }) => 'replicas' in spec)).toEqual([]);
    for (const { metadata, spec } of ofKind('ScaledObject')) {
      const { containers } = pods.find(({ name }) => name === metadata.name);
      expect(spec.triggers[0].metadata.threshold).toBe(containers[0].resources.limits.cpu);
    }
  });

  it("names only ConfigMaps that it has, in the pod's own namespace", () => {
    const wanted = pods.flatMap(({ namespace, volumes = [], containers: [{ envFrom = [] }] }) =>
      [...volumes, ...envFrom]
        .flatMap((source) => source.configMap ?? source.configMapRef ?? [])
        .map(({ name }) => `${namespace}/${name}`),
    );
    expect(new Set(wanted)).toEqual(new Set(ofKind('ConfigMap').map(placeOf)));
  });
});

describe.runIf(hasKustomize)('the network policies', () => {
  it('allow what the services need of each other, and nothing else', async () => {
    expect(allowedConnections(await combine('monitoring', 'process-workers'))).toEqual({
      coordinator: ['postgres', 'redis'],
      results: ['postgres', 'redis'],
      worker: ['coordinator', 'redis'],
      'process-worker': ['coordinator', 'redis'],
      prometheus: ['coordinator', 'process-worker', 'results', 'worker'],
      grafana: ['prometheus'],
    });
  });
});

it.runIf(hasKustomize)(
  "gives Prometheus the results services' token, where its job looks",
  async () => {
    const pods = workloadsIn(await combine('monitoring'));
    const podOf = (name) => pods.find(({ metadata }) => metadata.name === name).spec.template.spec;
    const { valueFrom } = podOf('results').containers[0].env.find(
      ({ name }) => name === 'LUDUS_METRICS_TOKEN',
    );
    const { name: secretName, key } = valueFrom.secretKeyRef;
    const { volumes, containers } = podOf('prometheus');
    const volume = volumes.find(({ secret }) => secret?.secretName === secretName);
    const { mountPath } = containers[0].volumeMounts.find(({ name }) => name === volume.name);
    expect(`${mountPath}/${key}`).toBe(TOKEN_FILE);
    expect(podOf('make-secrets').containers[0].args).toContain(secretName);
  },
);

it.runIf(hasKustomize)('labels the PodMonitors as kube-prometheus-stack selects them', async () => {
  const monitors = (await render('overlays/managed')).filter(({ kind }) => kind === 'PodMonitor');
  expect(monitors.map(({ metadata }) => metadata.labels.release)).toEqual(
    Array(2).fill('kube-prometheus-stack'),
  );
});

describe('the Compose file', () => {
  const text = readFileSync(path.join(ROOT, 'docker-compose.yml'), 'utf8');
  const { services } = parse(text, { merge: true });

  it.each(Object.entries(services))(
    'confines %s, checks it and keeps it to loopback',
    (_, service) => {
      expect(service).toMatchObject({ read_only: true, cap_drop: ['ALL'] });
      expect(service.privileged).toBeUndefined();
      expect(new Set(service.healthcheck.test.map((word) => typeof word))).toEqual(
        new Set(['string']),
      );
      for (const port of service.ports ?? []) expect(port).toMatch(/^127\.0\.0\.1:/);
    },
  );

  it.each(Object.entries(services))('has no default password for %s', (_, { environment = {} }) => {
    const guessable = Object.entries(environment).filter(
      ([name, value]) => SECRET_SETTING.test(name) && !/\$\{LUDUS_\w+:\?/.test(value),
    );
    expect(guessable).toEqual([]);
  });

  it("gives Prometheus the results service's token, where its job looks", () => {
    const { prometheus, results } = services;
    expect(prometheus.environment.LUDUS_METRICS_TOKEN).toBe(
      results.environment.LUDUS_METRICS_TOKEN,
    );
    expect(prometheus.command[0]).toContain(`"$$LUDUS_METRICS_TOKEN" >${TOKEN_FILE} `);
    expect(prometheus.tmpfs[0].split(':')[0]).toBe(path.dirname(TOKEN_FILE));
  });

  it.runIf(hasKustomize)(
    'has the same upstream images as Kubernetes and the Dockerfile',
    async () => {
      const defaultOf = (setting) => /:-([^${}]+)\}/.exec(setting)[1];
      const upstream = (images) => new Set(images.filter((image) => !image.startsWith('ludus')));
      const pods = workloadsIn(await combine('monitoring')).map(({ spec }) => spec.template.spec);
      expect(upstream(pods.map(({ containers }) => containers[0].image))).toEqual(
        upstream(Object.values(services).map(({ image }) => defaultOf(image))),
      );
      const [, base] = /^ARG BASE=(.*)/m.exec(readFileSync(`${ROOT}/deploy/Dockerfile`, 'utf8'));
      const builds = Object.values(services).flatMap(({ build }) =>
        Object.values(build?.args ?? {}),
      );
      expect(new Set(builds.map(defaultOf))).toEqual(new Set([base]));
    },
  );

  it.each(Object.keys(services).filter(isWorker))(
    'keeps the admin and the database from %s',
    (name) => {
      expect(JSON.stringify(services[name])).not.toMatch(/ADMIN|DATABASE/i);
    },
  );
});
