# Prometheus and Grafana, with the rules and dashboards that Compose has.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ../../../deploy/prometheus
  - ../../../deploy/grafana
  - prometheus.yaml
  - grafana.yaml
  - targets.yaml
  - network-policies.yaml
