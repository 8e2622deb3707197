apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: process-worker
  namespace: ludus-processes
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: process-worker }
  minReplicas: 1
  maxReplicas: 20
  metrics:
    # Of the request. A worker with work uses all that it gets, and an idle one next to none.
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
  behavior:
    scaleDown: { stabilizationWindowSeconds: 120 }
