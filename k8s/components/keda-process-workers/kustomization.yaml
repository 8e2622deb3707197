# Scales process workers on their backlog. It needs the components keda and process-workers.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [scaler.yaml]
