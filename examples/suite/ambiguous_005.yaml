task_id: ambiguous_005
extends: suite.yaml
name: 最近怎么样
category: ambiguous
tags: [sales, zh, multi_turn]
source: model-written
difficulty: {steps: 2, ambiguity: medium}
description: Any sensible overview of recent business states June's revenue.
input: 最近生意怎么样？
user:
  replies:
    - {unless_called: get_sales, say: 我想问的是上个月的总营收。}
expected:
  assertions: [{name: June's revenue, number: 9385, tolerance: 20}]
checkpoints: [{tool: get_sales}]
