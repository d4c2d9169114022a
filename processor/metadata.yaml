type: wirescore
display_name: wirescore Processor

status:
  class: processor
  stability:
    beta: [traces]
  disable_codecov_badge: true

telemetry:
  metrics:
    processor_wirescore_open_runs:
      enabled: true
      stability: development
      description: Runs being gathered.
      unit: "{run}"
      sum: {value_type: int, monotonic: false}
    processor_wirescore_open_size:
      enabled: true
      stability: development
      description: Estimated size of the open runs.
      unit: By
      sum: {value_type: int, monotonic: false}
    processor_wirescore_runs:
      enabled: true
      stability: development
      description: Runs scored, by whether they were `partial`.
      unit: "{run}"
      sum: {value_type: int, monotonic: true}
    processor_wirescore_scoring_duration:
      enabled: true
      stability: development
      description: Time to build and score one run.
      unit: s
      histogram: {value_type: double, bucket_boundaries: [0.0001, 0.001, 0.01, 0.1, 1]}
    processor_wirescore_spans:
      enabled: true
      stability: development
      description: Spans passed on, by whether the next component `refused` them.
      unit: "{span}"
      sum: {value_type: int, monotonic: true}
