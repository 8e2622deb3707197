# For a cluster without KEDA. It needs the metrics server.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [autoscaler.yaml]
