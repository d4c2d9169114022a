task_id: multi_step_001
extends: suite.yaml
name: 退货上升排查
category: multi_step
tags: [sales, feedback, zh, variants]
source: model-written
difficulty: {steps: 3, ambiguity: low}
input: 六月的退货比五月多了不少。查一下主要是哪个商品、退了多少件，顾客到底在抱怨什么。
input_variants: [六月退货怎么涨了这么多？我要知道是哪款商品、退货件数，还有顾客反映的问题。]
expected:
  must_contain: [{regex: '(?i)水壶|kettle'}, "13", {regex: 漏|渗水|密封}]
checkpoints:
  - {tool: get_sales}
  - {name: read what customers say, any_of: [list_feedback, get_ticket, get_meeting, list_tickets]}
