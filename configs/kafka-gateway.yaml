# For `wirescore gateway`: take spans from proxies, and put each trace on one Kafka partition.
# It holds nothing. A proxy gets its answer once Kafka has the spans, and keeps them until then.
receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:OTLP_ADDRESS:-localhost:4318}
        auth: {authenticator: wirescore_access}

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: 400

exporters:
  kafka:
    brokers: ["${env:KAFKA_BROKER}"]
    traces:
      topic: wirescore-spans
    partition_traces_by_id: true
    sending_queue: {enabled: false}
    retry_on_failure: {enabled: false}
    producer:
      required_acks: -1
      compression: zstd
      max_message_bytes: 20971520 # the topic's max.message.bytes
      allow_auto_topic_creation: false # such a topic usually has one partition

extensions:
  wirescore_access: # in otelcol-contrib, use bearertokenauth
    token: ${env:WIRESCORE_TOKEN}

service:
  extensions: [wirescore_access]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter]
      exporters: [kafka]
