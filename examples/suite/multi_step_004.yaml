task_id: multi_step_004
extends: suite.yaml
name: Most profitable product
category: multi_step
tags: [sales, products]
source: model-written
difficulty: {steps: 3}
input: Forget revenue for a second. After what the goods cost us, which product made the most money in June, and how much? Ignore returns.
expected:
  must_contain: [{regex: '(?i)lamp|aurora'}, "1232"]
checkpoints: [{tool: get_sales}, {tool: list_products}]
