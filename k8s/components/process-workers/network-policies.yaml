# Nothing but DNS, unless another policy allows it. A node's own DNS cache has no labels to select.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default
  namespace: ludus-processes
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: process-worker
  namespace: ludus-processes
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: process-worker }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: ludus }
          podSelector:
            matchLabels: { app.kubernetes.io/name: prometheus }
      ports: [{ port: 7700 }]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: ludus }
          podSelector:
            matchLabels: { app.kubernetes.io/name: redis }
      ports: [{ port: 6379 }]
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: ludus }
          podSelector:
            matchLabels: { app.kubernetes.io/name: coordinator }
      ports: [{ port: 7700 }]
---
# The API server's address differs from cluster to cluster.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: copy-secrets
  namespace: ludus-processes
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: copy-secrets }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 443 }, { port: 6443 }, { port: 8443 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis-for-process-workers
  namespace: ludus
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: redis }
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: ludus-processes }
          podSelector:
            matchLabels: { app.kubernetes.io/name: process-worker }
      ports: [{ port: 6379 }]
