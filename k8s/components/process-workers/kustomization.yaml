# Workers for bots that are processes. They are privileged, and so have a namespace of their own.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - namespace.yaml
  - secrets.yaml
  - worker.yaml
  - network-policies.yaml
configMapGenerator:
  - name: ludus-settings
    namespace: ludus-processes
    # A slot holds two bots of 512 MB, and what runs them.
    literals: [LUDUS_WAIT_SECONDS=180, LUDUS_SANDBOX=bubblewrap, LUDUS_SLOT_MB=1792]
