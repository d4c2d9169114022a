task_id: multi_step_005
extends: suite.yaml
name: 计算补货量
category: multi_step
tags: [products, sales, meetings, zh]
source: model-written
difficulty: {level: hard, steps: 4}
input: 台灯快卖完了。按上次规划会定的补货规则，这次该订多少台，进货要花多少钱？按现在的进价算，先别下单。
expected:
  must_contain: ["74", "1554"]
checkpoints: [{tool: get_meeting, args: {meeting_id: M-25}}, {tool: get_sales}, {tool: list_products}]
