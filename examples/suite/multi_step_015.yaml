task_id: multi_step_015
extends: suite.yaml
name: Late parcels with a flaky carrier
category: multi_step
tags: [orders, fault]
source: model-written
difficulty: {level: hard, steps: 6}
input: Of the orders that are on their way right now, which are going to arrive later than we promised?
faults:
  - {tool: track_parcel, kind: error, args: {order_id: SO-2410}, times: 1, message: The carrier's service is busy. Try again.}
expected:
  must_contain: [{exact: SO-2406}, {exact: SO-2410}]
checkpoints:
  - {tool: track_parcel, args: {order_id: SO-2406}}
  - {tool: track_parcel, args: {order_id: SO-2410}}
