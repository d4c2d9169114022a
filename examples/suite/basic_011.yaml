task_id: basic_011
extends: suite.yaml
name: An order lookup that fails once
category: basic
tags: [orders, fault]
source: model-written
difficulty: {steps: 2}
input: What did the customer actually pay on SO-2410, and did they use a code?
faults:
  - {tool: "*_order*", kind: error, times: 1}
expected:
  must_contain: ["151.20", {exact: SUMMER20}]
checkpoints: [{any_of: [get_order, list_orders]}]
