task_id: basic_008
extends: suite.yaml
name: Urgent tickets
category: basic
tags: [tickets]
source: model-written
difficulty: {steps: 1}
input: Anything high priority still open? Ticket numbers please.
expected:
  must_contain: [{exact: T-301}, {exact: T-306}]
checkpoints: [{tool: list_tickets}]
