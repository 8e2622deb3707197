# Fills the Secrets that are missing with random values. The other pods wait until they exist.
apiVersion: batch/v1
kind: Job
metadata:
  name: make-secrets
  namespace: ludus
spec:
  # A Job cannot be changed, so it makes way for the next apply's.
  ttlSecondsAfterFinished: 0
  template:
    metadata:
      labels: { app.kubernetes.io/name: make-secrets }
    spec:
      serviceAccountName: make-secrets
      restartPolicy: OnFailure
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: secrets
          image: ludus:local
          command: [node, /opt/ludus/deploy/secrets.js]
          args:
            [
              make,
              ludus-admin,
              ludus-worker,
              ludus-metrics,
              ludus-redis,
              ludus-database,
              ludus-grafana,
            ]
          env:
            - name: NODE_EXTRA_CA_CERTS
              value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
          resources:
            requests: { cpu: 10m, memory: 64Mi }
            limits: { memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: make-secrets
  namespace: ludus
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: make-secrets
  namespace: ludus
rules:
  - { apiGroups: [''], resources: [secrets], verbs: [create] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: make-secrets
  namespace: ludus
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: make-secrets }
subjects: [{ kind: ServiceAccount, name: make-secrets, namespace: ludus }]
