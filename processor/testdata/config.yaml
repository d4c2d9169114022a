full:
  tasks: tasks/
  rubric: rubric.yaml
  include_content: true
  sinks: [wirescore_store]
  limits: {max_runs: 10}
  timeouts: {foreign_idle: 1m}
no_room: {limits: {max_mib: 0}}
no_unit: {timeouts: {abandoned: 30}}
negative: {reload_interval: -1s}
twice: {sinks: [wirescore_store, wirescore_store]}
