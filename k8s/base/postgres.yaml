apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
  namespace: ludus
spec:
  serviceName: postgres
  selector:
    matchLabels: { app.kubernetes.io/name: postgres }
  template:
    metadata:
      labels: { app.kubernetes.io/name: postgres }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 60
      containers:
        - name: postgres
          image: postgres:17-bookworm
          env:
            - { name: POSTGRES_USER, value: ludus }
            - { name: POSTGRES_DB, value: ludus }
            - name: POSTGRES_PASSWORD
              valueFrom: { secretKeyRef: { name: ludus-database, key: password } }
            # PostgreSQL must own its folder, and root owns the top of a volume.
            - { name: PGDATA, value: /var/lib/postgresql/data/pgdata }
          ports: [{ name: postgres, containerPort: 5432 }]
          # Over TCP, on which the server that sets up a new database does not listen.
          startupProbe:
            exec: { command: [pg_isready, --quiet, --host, 127.0.0.1, --username, ludus] }
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 600
          readinessProbe:
            exec: { command: [pg_isready, --quiet, --host, 127.0.0.1, --username, ludus] }
            timeoutSeconds: 5
          livenessProbe:
            tcpSocket: { port: postgres }
            failureThreshold: 6
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: run, mountPath: /var/run/postgresql }
            - { name: tmp, mountPath: /tmp }
            - { name: shm, mountPath: /dev/shm }
      volumes:
        - { name: run, emptyDir: { sizeLimit: 1Mi } }
        - { name: tmp, emptyDir: { sizeLimit: 64Mi } }
        - { name: shm, emptyDir: { medium: Memory, sizeLimit: 256Mi } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
  namespace: ludus
spec:
  selector: { app.kubernetes.io/name: postgres }
  ports: [{ name: postgres, port: 5432, targetPort: postgres }]
