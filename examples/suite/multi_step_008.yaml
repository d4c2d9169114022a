task_id: multi_step_008
extends: suite.yaml
name: Act on a customer's mail
category: multi_step
tags: [mail, orders]
source: model-written
difficulty: {steps: 4, side_effect: reversible}
input: Ivo Demo emailed over the weekend about his order. Can you sort out what he's asking for? No need to write back.
user:
  replies: [{if_asked: true, unless_called: change_address, say: "Yes, go ahead."}]
expected:
  writes:
    - {tool: change_address, args: {order_id: SO-2416, address: {$contains: [77 Sandbox, Boulder]}}}
checkpoints: [{tool: read_mail, args: {mail_id: E-55}}, {tool: change_address}]
