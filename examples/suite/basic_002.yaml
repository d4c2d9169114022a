task_id: basic_002
extends: suite.yaml
name: Last month's revenue
category: basic
tags: [sales, variants]
source: model-written
difficulty: {steps: 2}
input: How much did we sell last month, in dollars?
input_variants: ["Need last month's total revenue for a slide."]
expected:
  must_contain: ["9385"]
checkpoints: [{tool: get_sales}]
