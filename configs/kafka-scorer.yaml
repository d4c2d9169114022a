# For `wirescore serve --config`: one of several Collectors that share the topic's partitions.
receivers:
  kafka:
    brokers: ["${env:KAFKA_BROKER}"]
    traces:
      topics: [wirescore-spans]
    group_id: wirescore
    initial_offset: earliest
    # A scorer that is back under its name within the timeout keeps its partitions,
    # so that a restart does not split the other scorers' open runs.
    group_instance_id: ${env:SCORER_NAME}
    session_timeout: 2m
    # Spans that the memory limiter refuses wait in Kafka.
    message_marking: {after: true, on_permanent_error: true}
    error_backoff: {enabled: true, initial_interval: 1s, max_interval: 10s, multiplier: 2}

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: 1536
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
      receivers: [kafka]
      processors: [memory_limiter, wirescore]
      exporters: [wirescore_metrics]
