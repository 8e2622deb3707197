# KEDA itself asks Prometheus, so this namespace needs no network policy for it.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: process-worker
  namespace: ludus-processes
spec:
  scaleTargetRef: { name: process-worker }
  # Only a worker that is there shows what its sort can play.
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
        # Every coordinator reports the whole cluster's, and none while Redis or the database is away.
        query: max(ludus_slots_wanted{workers="process"})
        # The slots of one worker.
        threshold: '2'
        # No answer is an error, which keeps the workers, and not an empty backlog.
        ignoreNullValues: 'false'
