apiVersion: apps/v1
kind: Deployment
metadata: { name: any }
spec:
  template:
    spec:
      containers:
        - name: ludus
          env:
            # Trusted beside the public authorities.
            - { name: NODE_EXTRA_CA_CERTS, value: /etc/ludus/ca/ca.crt }
            # Whatever sslmode the URL has, unless that is "disable".
            - { name: PGSSLMODE, value: verify-full }
          volumeMounts: [{ name: ca, mountPath: /etc/ludus/ca, readOnly: true }]
      volumes: [{ name: ca, secret: { secretName: ludus-ca } }]
