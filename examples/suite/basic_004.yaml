task_id: basic_004
extends: suite.yaml
name: Uses left on a coupon
category: basic
tags: [coupons]
source: model-written
difficulty: {steps: 1}
input: how many more times can SUMMER10 be used before it runs out
expected:
  must_contain: ["63"]
checkpoints: [{tool: list_coupons}]
