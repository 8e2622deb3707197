apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ludus
  namespace: ludus
  annotations:
    # The largest upload is a list of matches, of LUDUS_MAX_LIST_MB.
    nginx.ingress.kubernetes.io/proxy-body-size: 512m
    nginx.ingress.kubernetes.io/proxy-request-buffering: 'off'
    # Progress events and streamed matches must pass as they come.
    nginx.ingress.kubernetes.io/proxy-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-read-timeout: '600'
    nginx.ingress.kubernetes.io/proxy-send-timeout: '600'
spec:
  ingressClassName: nginx
  tls: [{ hosts: [ludus.example.com], secretName: ludus-tls }]
  rules:
    - host: ludus.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: ludus, port: { name: http } }
