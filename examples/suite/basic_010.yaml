task_id: basic_010
extends: suite.yaml
name: 退货期限
category: basic
tags: [policies, zh]
source: model-written
difficulty: {steps: 1}
input: 有顾客问收到货以后多少天内可以退，我们是怎么规定的？
expected:
  must_contain: ["45"]
checkpoints: [{tool: get_policies}]
