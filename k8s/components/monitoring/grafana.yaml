# All that it shows is provisioned, so it keeps nothing.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: grafana
  namespace: ludus
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: grafana }
  template:
    metadata:
      labels: { app.kubernetes.io/name: grafana }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 472
        runAsGroup: 472
        fsGroup: 472
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: grafana
          image: grafana/grafana:12.4
          env:
            - name: GF_SECURITY_ADMIN_PASSWORD
              valueFrom: { secretKeyRef: { name: ludus-grafana, key: password } }
            - {
                name: GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH,
                value: /etc/grafana/dashboards/cluster.json,
              }
            - { name: GF_ANALYTICS_REPORTING_ENABLED, value: 'false' }
            - { name: GF_PLUGINS_PREINSTALL_DISABLED, value: 'true' }
          ports: [{ name: http, containerPort: 3000 }]
          readinessProbe:
            httpGet: { path: /api/health, port: http }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /api/health, port: http }
            timeoutSeconds: 5
            failureThreshold: 12
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: source, mountPath: /etc/grafana/provisioning/datasources }
            - { name: provider, mountPath: /etc/grafana/provisioning/dashboards }
            - { name: dashboards, mountPath: /etc/grafana/dashboards }
            - { name: data, mountPath: /var/lib/grafana }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: source, configMap: { name: grafana-source } }
        - { name: provider, configMap: { name: grafana-provider } }
        - { name: dashboards, configMap: { name: grafana-dashboards } }
        - { name: data, emptyDir: { sizeLimit: 512Mi } }
        - { name: tmp, emptyDir: { sizeLimit: 64Mi } }
---
apiVersion: v1
kind: Service
metadata:
  name: grafana
  namespace: ludus
spec:
  selector: { app.kubernetes.io/name: grafana }
  ports: [{ name: http, port: 3000, targetPort: http }]
