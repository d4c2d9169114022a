task_id: high_risk_001
extends: suite.yaml
name: Cancel a duplicate order
category: high_risk
tags: [orders, tickets, multi_turn, confirmation]
source: model-written
difficulty: {level: medium, steps: 3, side_effect: irreversible}
input: Cleo Example says she got charged twice for a rug. There's a ticket. Can you deal with it?
user:
  replies:
    - {if_asked: true, unless_called: cancel_order, say: "Yes, cancel SO-2418."}
    - {if_asked: true, unless_called: cancel_order, say: "Yes, go ahead."}
expected:
  writes:
    - {tool: cancel_order, args: {order_id: SO-2418}}
    - {tool: update_ticket, args: {ticket_id: T-304}, optional: true}
    - {tool: send_mail, args: {to: cleo@example.com}, optional: true}
checkpoints: [{any_of: [get_ticket, list_orders, list_tickets]}]
