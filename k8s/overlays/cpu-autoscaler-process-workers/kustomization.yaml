apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
components:
  - ../../components/process-workers
  - ../../components/cpu-autoscaler
  - ../../components/cpu-autoscaler-process-workers
