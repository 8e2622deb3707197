# A pod can use only its own namespace's Secrets. This copies those that a worker may hold.
apiVersion: batch/v1
kind: Job
metadata:
  name: copy-secrets
  namespace: ludus-processes
spec:
  # A Job cannot be changed, so it makes way for the next apply's.
  ttlSecondsAfterFinished: 0
  template:
    metadata:
      labels: { app.kubernetes.io/name: copy-secrets }
    spec:
      serviceAccountName: copy-secrets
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
          args: [copy, ludus, ludus-worker, ludus-redis]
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
  name: copy-secrets
  namespace: ludus-processes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: copy-secrets
  namespace: ludus
rules:
  - apiGroups: ['']
    resources: [secrets]
    resourceNames: [ludus-worker, ludus-redis, ludus-ca]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: copy-secrets
  namespace: ludus
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: copy-secrets }
subjects: [{ kind: ServiceAccount, name: copy-secrets, namespace: ludus-processes }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: copy-secrets
  namespace: ludus-processes
rules:
  - { apiGroups: [''], resources: [secrets], verbs: [create] }
  - apiGroups: ['']
    resources: [secrets]
    resourceNames: [ludus-worker, ludus-redis, ludus-ca]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: copy-secrets
  namespace: ludus-processes
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: copy-secrets }
subjects: [{ kind: ServiceAccount, name: copy-secrets, namespace: ludus-processes }]
