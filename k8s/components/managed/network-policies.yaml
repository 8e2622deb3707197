# To any address, on the usual ports. An ipBlock would narrow these two to your servers.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: outside-redis
  namespace: ludus
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [coordinator, results, worker] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 6379 }, { port: 6380 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: outside-postgres
  namespace: ludus
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [coordinator, results] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: outside-prometheus
  namespace: ludus
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [results, worker] }
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: 7700 }]
