# Put your own registry, host name and Helm release in place of the examples.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
components: [../../components/managed]
images:
  - { name: ludus, newName: registry.example.com/ludus, newTag: 0.1.0 }
  - { name: ludus-toolchains, newName: registry.example.com/ludus-toolchains, newTag: 0.1.0 }
patches:
  - target: { kind: Ingress }
    patch: |
      - { op: replace, path: /spec/rules/0/host, value: ludus.example.com }
      - { op: replace, path: /spec/tls/0/hosts/0, value: ludus.example.com }
  # kube-prometheus-stack picks only the monitors that have the name of its Helm release.
  - target: { kind: PodMonitor }
    patch: |
      - { op: replace, path: /metadata/labels/release, value: kube-prometheus-stack }
  # Ignored while no Secret of this name exists, as where the nodes may pull by themselves.
  - target: { kind: Deployment|Job }
    patch: |
      - { op: add, path: /spec/template/spec/imagePullSecrets, value: [{ name: ludus-registry }] }
