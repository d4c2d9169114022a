task_id: basic_014
extends: suite.yaml
name: A customer's email address
category: basic
tags: [customers]
source: model-written
difficulty: {steps: 1}
input: Email address for Dev Testwell?
expected:
  must_contain: [{exact: dtestwell@example.com}]
checkpoints: [{tool: list_customers}]
