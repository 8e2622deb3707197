# Scales ordinary workers on their backlog. It needs KEDA, and a Prometheus that scrapes the coordinators.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [scaler.yaml]
