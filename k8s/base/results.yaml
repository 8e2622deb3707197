apiVersion: apps/v1
kind: Deployment
metadata:
  name: results
  namespace: ludus
  labels: { app.kubernetes.io/component: ludus }
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: results }
  template:
    metadata:
      labels: { app.kubernetes.io/name: results }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 35
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: results }
      containers:
        - name: ludus
          image: ludus:local
          args: [results, --host, 0.0.0.0, --port, '7700']
          envFrom: [{ configMapRef: { name: ludus-settings } }]
          env:
            - name: LUDUS_REDIS_URL
              valueFrom: { secretKeyRef: { name: ludus-redis, key: url } }
            - name: LUDUS_DATABASE_URL
              valueFrom: { secretKeyRef: { name: ludus-database, key: url } }
            - name: LUDUS_METRICS_TOKEN
              valueFrom: { secretKeyRef: { name: ludus-metrics, key: token } }
          ports: [{ name: http, containerPort: 7700 }]
          # Ten minutes, for the servers to come up and the schema to be upgraded.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 4
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
      volumes: [{ name: tmp, emptyDir: { sizeLimit: 64Mi } }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: results
  namespace: ludus
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: results }
