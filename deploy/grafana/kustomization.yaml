# Kustomize reads no file from outside a kustomization's folder, so k8s/ takes these from here.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - { name: grafana-source, namespace: ludus, files: [provisioning/datasources/prometheus.yml] }
  - { name: grafana-provider, namespace: ludus, files: [provisioning/dashboards/ludus.yml] }
  - {
      name: grafana-dashboards,
      namespace: ludus,
      files: [dashboards/cluster.json, dashboards/ratings.json],
    }
