apiVersion: apps/v1
kind: Deployment
metadata:
  name: coordinator
  namespace: ludus
  labels: { app.kubernetes.io/component: ludus }
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: coordinator }
  template:
    metadata:
      labels: { app.kubernetes.io/name: coordinator }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      # The pause below, and at most 29 s to drain.
      terminationGracePeriodSeconds: 40
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: coordinator }
      containers:
        - name: ludus
          image: ludus:local
          args: [coordinator, --host, 0.0.0.0, --port, '7700']
          envFrom: [{ configMapRef: { name: ludus-settings } }]
          env:
            - name: LUDUS_REDIS_URL
              valueFrom: { secretKeyRef: { name: ludus-redis, key: url } }
            - name: LUDUS_DATABASE_URL
              valueFrom: { secretKeyRef: { name: ludus-database, key: url } }
            - name: LUDUS_ADMIN_TOKEN
              valueFrom: { secretKeyRef: { name: ludus-admin, key: token } }
            - name: LUDUS_WORKER_TOKEN
              valueFrom: { secretKeyRef: { name: ludus-worker, key: token } }
          ports: [{ name: http, containerPort: 7700 }]
          # Ten minutes, for the servers to come up and the schema to be upgraded.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          # Not /readyz: an outage of Redis would take every replica away, and the standings with them.
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 4
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          # Requests keep coming until every node has heard that this pod is going.
          lifecycle:
            preStop: { exec: { command: [sleep, '5'] } }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
      # Uploads and lists of matches wait here while they are checked.
      volumes: [{ name: tmp, emptyDir: { sizeLimit: 4Gi } }]
---
apiVersion: v1
kind: Service
metadata:
  name: ludus
  namespace: ludus
spec:
  selector: { app.kubernetes.io/name: coordinator }
  ports: [{ name: http, port: 7700, targetPort: http }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: coordinator
  namespace: ludus
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: coordinator }
