# Outside Redis and PostgreSQL over TLS, an Ingress, and a PodMonitor. List it after other components.
# It needs the Secrets ludus-redis and ludus-database, each with a "url", and ludus-ca with a "ca.crt".
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ingress.yaml
  - pod-monitor.yaml
  - network-policies.yaml
patches:
  # By target, since several deletions in one file crash the Kustomize of kubectl 1.32.
  - target: { kind: Deployment|StatefulSet|Service|NetworkPolicy, name: redis|postgres }
    patch: |
      { $patch: delete, apiVersion: v1, kind: Any, metadata: { name: any } }
  - path: tls.yaml
    target: { kind: Deployment, labelSelector: app.kubernetes.io/component=ludus }
  - target: { kind: Job, name: make-secrets }
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/args
        value: [make, ludus-admin, ludus-worker, ludus-metrics, ludus-grafana]
  # The next two apply only beside process-workers.
  - target: { kind: Job, name: copy-secrets }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/args/-, value: ludus-ca }
  - target: { kind: NetworkPolicy, name: process-worker }
    patch: |
      - op: add
        path: /spec/egress/-
        value: { ports: [{ port: 6379 }, { port: 6380 }] }
      - op: add
        path: /spec/ingress/-
        value:
          from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } } }]
          ports: [{ port: 7700 }]
