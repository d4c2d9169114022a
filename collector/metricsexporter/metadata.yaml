type: wirescore_metrics
display_name: wirescore Metrics Exporter

status:
  class: exporter
  stability:
    beta: [traces]
  disable_codecov_badge: true

tests:
  config:
    server: {endpoint: "localhost:0"}
