$patch: delete
apiVersion: apps/v1
kind: Deployment
metadata: { name: redis, namespace: ludus }
---
$patch: delete
apiVersion: v1
kind: Service
metadata: { name: redis, namespace: ludus }
---
$patch: delete
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: redis, namespace: ludus }
---
$patch: delete
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: postgres, namespace: ludus }
---
$patch: delete
apiVersion: v1
kind: Service
metadata: { name: postgres, namespace: ludus }
---
$patch: delete
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: postgres, namespace: ludus }
