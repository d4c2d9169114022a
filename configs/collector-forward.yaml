# For `wirescore serve --config`: score and store here, and send spans and
# verdicts, without prompts or results, to the OTLP/gRPC backend in $BACKEND.
receivers:
  wirescore_memory:

processors:
  wirescore:
    sinks: [wirescore_store]
    include_content: false

exporters:
  wirescore_metrics:
  otlp_grpc:
    endpoint: ${env:BACKEND}
    tls:
      insecure: ${env:BACKEND_INSECURE:-false}
    sending_queue:
      sizer: bytes
      queue_size: 134217728 # 128 MiB wait while the backend is down
      batch: # by size, since gRPC servers refuse more than 4 MiB
        sizer: bytes
        min_size: 262144
        max_size: 3145728
        flush_timeout: 1s

extensions:
  wirescore_store:

service:
  extensions: [wirescore_store]
  pipelines:
    traces:
      receivers: [wirescore_memory]
      processors: [wirescore]
      exporters: [wirescore_metrics, otlp_grpc]
