apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: ludus
  namespace: ludus
spec:
  namespaceSelector: { matchNames: [ludus, ludus-processes] }
  selector:
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values: [coordinator, results, worker, process-worker]
  podMetricsEndpoints:
    - port: http
      interval: 15s
      # The rules and dashboards know the jobs coordinator, results and worker.
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_name]
          regex: (?:process-)?(.+)
          targetLabel: job
