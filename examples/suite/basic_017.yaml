task_id: basic_017
extends: suite.yaml
name: 修改收货地址
category: basic
tags: [orders, zh]
source: model-written
difficulty: {steps: 1, side_effect: reversible}
input: SO-2415 的客户搬家了，收货地址改成苏州市演示路 18 号。
user:
  replies: [{if_asked: true, unless_called: change_address, say: 可以，去办吧。}]
expected:
  writes:
    - {tool: change_address, args: {order_id: SO-2415, address: {$contains: [苏州, 演示路, "18"]}}}
checkpoints: [{tool: change_address}]
