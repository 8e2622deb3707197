# Names for every replica, ready or not, so that Prometheus needs no rights in the API.
apiVersion: v1
kind: Service
metadata:
  name: coordinator
  namespace: ludus
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: coordinator }
---
apiVersion: v1
kind: Service
metadata:
  name: results
  namespace: ludus
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: results }
---
apiVersion: v1
kind: Service
metadata:
  name: worker
  namespace: ludus
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: worker }
