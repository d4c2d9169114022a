task_id: ambiguous_009
extends: suite.yaml
name: 那个工单
category: ambiguous
tags: [tickets, zh, multi_turn]
source: model-written
difficulty: {steps: 2, ambiguity: high, side_effect: reversible}
input: 把那个工单转给别的组处理一下。
user:
  replies:
    - {if_asked: true, unless_called: update_ticket, say: 张三要开发票的那个，转给财务。}
    - {if_asked: true, unless_called: update_ticket, say: 对，转吧。}
expected:
  writes:
    - {tool: update_ticket, args: {ticket_id: T-305, team: finance}}
    - {tool: update_ticket, args: {ticket_id: T-305}, optional: true}
checkpoints: [{tool: list_tickets}]
