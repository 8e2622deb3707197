apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: ludus
  namespace: ludus
  labels: { release: kube-prometheus-stack }
spec:
  namespaceSelector: { matchNames: [ludus, ludus-processes] }
  selector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [coordinator, worker, process-worker]
  podMetricsEndpoints:
    - port: http
      interval: 15s
      # The rules and dashboards know the jobs coordinator, results and worker.
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_name]
          regex: (?:process-)?(.+)
          targetLabel: job
---
# Apart, so that no worker is sent the token. With LUDUS_READING=token, the ladders' ratings need it.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: ludus-results
  namespace: ludus
  labels: { release: kube-prometheus-stack }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: results }
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - port: http
      interval: 15s
      authorization:
        credentials: { name: ludus-metrics, key: token }
