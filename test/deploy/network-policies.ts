// Reads NetworkPolicies as Kubernetes specifies them, since no cluster in the tests enforces them.

import { workloadsIn } from './manifests.ts';

const selects = ({ matchLabels = {}, matchExpressions = [] }, labels) =>
  Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
  matchExpressions.every(
    ({ key, operator, values }) => values.includes(labels[key]) === (operator === 'In'),
  );

function isPeer({ namespaceSelector, podSelector = {} }, home, { namespace, labels }) {
  const inNamespace = namespaceSelector
    ? selects(namespaceSelector, { 'kubernetes.io/metadata.name': namespace })
    : namespace === home;
  return inNamespace && selects(podSelector, labels);
}

/** A pod that no policy selects is open; else any rule of those policies may allow it. */
function allows(policies, type, pod, other, port) {
  const own = policies.filter(
    ({ metadata, spec }) =>
      metadata.namespace === pod.namespace &&
      spec.policyTypes.includes(type) &&
      selects(spec.podSelector, pod.labels),
  );
  const fits = ({ from, to, ports }) =>
    (ports?.some((each) => each.port === port) ?? true) &&
    ((from ?? to)?.some((peer) => isPeer(peer, pod.namespace, other)) ?? true);
  return own.length === 0 || own.some(({ spec }) => spec[type.toLowerCase()]?.some(fits));
}

/** For each workload that may reach any other's port, those others. */
export function allowedConnections(objects) {
  const policies = objects.filter(({ kind }) => kind === 'NetworkPolicy');
  const pods = workloadsIn(objects).map(({ metadata, spec: { template } }) => ({
    ...metadata,
    labels: template.metadata.labels,
    port: template.spec.containers[0].ports?.[0].containerPort,
  }));
  const reaches = (from, to) =>
    to.port !== undefined &&
    allows(policies, 'Egress', from, to, to.port) &&
    allows(policies, 'Ingress', to, from, to.port);
  const rows = pods.map((from) => [
    from.name,
    pods
      .filter((to) => reaches(from, to))
      .map(({ name }) => name)
      .toSorted(),
  ]);
  return Object.fromEntries(rows.filter(([, names]) => names.length > 0));
}
