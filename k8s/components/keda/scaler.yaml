apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
  namespace: ludus
spec:
  scaleTargetRef: { name: worker }
  # How long a match takes is known only once a worker has played some.
  minReplicaCount: 1
  maxReplicaCount: 20
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: { stabilizationWindowSeconds: 120 }
  triggers:
    - type: prometheus
      metricType: AverageValue
      metadata:
        serverAddress: http://prometheus.ludus.svc:9090
        # Every coordinator reports the whole backlog, with what is not yet queued.
        # The comparison drops NaN, which stands for a database that is away.
        query: max(ludus_backlog_seconds >= 0)
        # Seconds of play for each worker: a minute on its two slots.
        threshold: '120'
        # No answer is an error, which keeps the workers, and not an empty backlog.
        ignoreNullValues: 'false'
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: keda
  namespace: ludus
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: prometheus }
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: keda }
      ports: [{ port: 9090 }]
