# Kustomize reads no file from outside a kustomization's folder, so k8s/ takes these from here.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - { name: prometheus, namespace: ludus, files: [prometheus.yml, rules.yml] }
