# Scales process workers on their use of CPU. It needs the metrics server. List it after process-workers.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [autoscaler.yaml]
configMapGenerator:
  # The metrics server adds up containers, and would miss bots in cgroups beside the worker's.
  - {
      name: ludus-settings,
      namespace: ludus-processes,
      behavior: merge,
      literals: [LUDUS_CGROUP=own],
    }
