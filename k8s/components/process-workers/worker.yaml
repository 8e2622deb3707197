apiVersion: apps/v1
kind: Deployment
metadata:
  name: process-worker
  namespace: ludus-processes
  labels: { app.kubernetes.io/component: ludus }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: process-worker }
  template:
    metadata:
      labels: { app.kubernetes.io/name: process-worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # A worker takes at most 29 s to finish its batches or hand them back.
      terminationGracePeriodSeconds: 35
      containers:
        - name: ludus
          image: ludus-toolchains:local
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
          # Two slots, and room for a build.
          resources:
            requests: { cpu: '1', memory: 1Gi }
            limits: { cpu: '2', memory: 4Gi }
          securityContext:
            # bubblewrap makes namespaces, which the runtime's seccomp filter forbids, and mounts
            # a fresh /proc, which the kernel refuses where the container's own is masked.
            privileged: true
            # Only root can make the cgroups that meter each bot. The bots run as nobody.
            runAsUser: 0
            runAsGroup: 0
            readOnlyRootFilesystem: true
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: data, mountPath: /data }
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: 4Gi } }
        - { name: data, emptyDir: { sizeLimit: 2Gi } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: process-worker
  namespace: ludus-processes
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: process-worker }
---
# How Prometheus finds them.
apiVersion: v1
kind: Service
metadata:
  name: process-worker
  namespace: ludus-processes
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: process-worker }
