task_id: basic_006
extends: suite.yaml
name: 商品平均评分
category: basic
tags: [feedback, zh]
source: model-written
difficulty: {steps: 1}
input: 空气净化器的用户评分平均是几分？
expected:
  must_contain: ["4.5"]
checkpoints: [{tool: list_feedback}]
