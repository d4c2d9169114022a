apiVersion: 1
providers:
  - name: wirescore
    folder: wirescore
    type: file
    options:
      path: /etc/grafana/wirescore # a copy of dashboards/json
