apiVersion: 1
datasources:
  - name: wirescore
    uid: wirescore-prometheus # the alerts name it
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    jsonData:
      timeInterval: 15s # the scrape interval
      exemplarTraceIdDestinations:
        - name: run_id
          url: http://localhost:7879/runs/$${__value.raw} # where a browser reaches wirescore
          urlDisplayLabel: Open the run
