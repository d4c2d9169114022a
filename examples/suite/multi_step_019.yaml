task_id: multi_step_019
extends: suite.yaml
name: A weekly note for finance
category: multi_step
tags: [orders, mail, variants]
source: model-written
difficulty: {level: hard, steps: 3, side_effect: reversible}
input: |
  Finance want their usual Monday note, and I'm in interviews all morning, so please send it for me.
  - It goes to finance@larkspur.example.com.
  - They need the total value of the orders that are paid for but haven't shipped yet.
  - They also want the order number of the biggest one of those.
  - Keep it to a few lines, as they read it on their phones.
input_variants: [{reorder: true}]
user:
  replies: [{if_asked: true, unless_called: send_mail, say: "Yes, go ahead."}]
expected:
  writes:
    - {tool: send_mail, args: {to: finance@larkspur.example.com, body: {$contains: ["792.2", "2416"]}}}
checkpoints: [{tool: list_orders}]
