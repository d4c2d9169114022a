# For a Collector built from builder.yaml: take OTLP from proxies and
# instrumented agents, score, store in $WIRESCORE_DATA and serve /metrics.
# To listen beyond loopback, add the wirescore_access extension (docs/collector.md).
receivers:
  otlp:
    protocols:
      http:
        endpoint: localhost:${env:OTLP_PORT:-4318}
        middlewares: [{id: wirescore_access}]

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: 1536
  wirescore:
    sinks: [wirescore_store]

exporters:
  wirescore_metrics:
    server:
      endpoint: localhost:${env:METRICS_PORT:-9464}

extensions:
  wirescore_access:
  wirescore_store:
    directory: ${env:WIRESCORE_DATA}

service:
  extensions: [wirescore_access, wirescore_store]
  telemetry:
    metrics: {level: none}
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, wirescore]
      exporters: [wirescore_metrics]
