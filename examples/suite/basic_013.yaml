task_id: basic_013
extends: suite.yaml
name: What needs reordering
category: basic
tags: [products]
source: model-written
difficulty: {steps: 1}
input: |
  I'm doing the purchase orders this afternoon and I don't want a repeat of last time, when we
  only noticed a gap after customers complained. Which products are under their reorder level?
expected:
  must_contain: [{regex: '(?i)lamp|aurora'}, {regex: '(?i)pillow|cirrus'}]
checkpoints: [{tool: list_products}]
