apiVersion: 1
providers:
  - name: ludus
    folder: Ludus
    type: file
    options: { path: /etc/grafana/dashboards }
