task_id: basic_005
extends: suite.yaml
name: Busiest channel
category: basic
tags: [traffic]
source: model-written
difficulty: {steps: 1}
input: Which channel sent us the most visitors in June, and how many was that?
expected:
  must_contain: [{regex: '(?i)\bads?\b|advertis'}, "1900"]
checkpoints: [{tool: get_traffic}]
