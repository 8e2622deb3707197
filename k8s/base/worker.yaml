# Plays isolates. It names no number of replicas, so an apply keeps what you or an autoscaler chose.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  namespace: ludus
  labels: { app.kubernetes.io/component: ludus }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      # A worker takes at most 29 s to finish its batches or hand them back.
      terminationGracePeriodSeconds: 35
      containers:
        - name: ludus
          image: ludus:local
          args: [worker, --host, 0.0.0.0, --port, '7700']
          envFrom: [{ configMapRef: { name: ludus-settings } }]
          env:
            - { name: LUDUS_SERVER, value: 'http://ludus.ludus.svc:7700' }
            - name: LUDUS_TOKEN
              valueFrom: { secretKeyRef: { name: ludus-worker, key: token } }
            - name: LUDUS_REDIS_URL
              valueFrom: { secretKeyRef: { name: ludus-redis, key: url } }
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
          # The limits make two slots. Bots are charged their own CPU time, so sharing a core is fair.
          resources:
            requests: { cpu: '1', memory: 512Mi }
            limits: { cpu: '2', memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: data, mountPath: /data }
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: 64Mi } }
        - { name: data, emptyDir: { sizeLimit: 64Mi } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: worker
  namespace: ludus
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: worker }
