# The pipeline that wirescore runs unless `serve --config` names another.
# Copy it to add exporters; docs/collector.md says how the flags fit in.
receivers:
  wirescore_memory: # the proxy in the same process

processors:
  wirescore:
    sinks: [wirescore_store]

exporters:
  wirescore_metrics:

extensions:
  wirescore_store:

service:
  extensions: [wirescore_store]
  pipelines:
    traces:
      receivers: [wirescore_memory]
      processors: [wirescore]
      exporters: [wirescore_metrics]
