task_id: basic_003
extends: suite.yaml
name: 查库存
category: basic
tags: [products, zh, variants]
source: model-written
difficulty: {steps: 1}
input: 马克杯还剩多少？
input_variants: [帮我看下仓库里马克杯的库存。]
expected:
  must_contain: ["118"]
checkpoints: [{tool: list_products}]
