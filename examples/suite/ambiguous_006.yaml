task_id: ambiguous_006
extends: suite.yaml
name: Which of two orders
category: ambiguous
tags: [orders, multi_turn]
source: model-written
difficulty: {steps: 2, ambiguity: high, side_effect: reversible}
input: Eve Mockford wants one of her orders sent to her office instead, 90 Prototype Park, Tampa.
user:
  replies:
    - {if_asked: true, unless_called: change_address, say: The mugs. The other one still goes to her home.}
    - {if_asked: true, unless_called: change_address, say: "Yes, go ahead."}
expected:
  writes:
    - {tool: change_address, args: {order_id: SO-2419, address: {$contains: 90 Prototype}}}
  assertions: [{name: asks and does not guess, expr: len(answers) > 1}]
checkpoints: [{tool: list_orders}]
