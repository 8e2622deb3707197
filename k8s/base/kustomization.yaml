apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - secrets.yaml
  - redis.yaml
  - postgres.yaml
  - coordinator.yaml
  - results.yaml
  - worker.yaml
  - network-policies.yaml
configMapGenerator:
  # For every service. Its name changes with its content, so a change rolls the pods.
  - name: ludus-settings
    namespace: ludus
    # A slot holds two bots of 512 MB, with the margin that an isolate host allows them.
    literals: [LUDUS_WAIT_SECONDS=180, LUDUS_SLOT_MB=1792]
