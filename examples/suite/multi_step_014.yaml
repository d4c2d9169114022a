task_id: multi_step_014
extends: suite.yaml
name: Make up for a late parcel
category: multi_step
tags: [tickets, policies, coupons, mail]
source: model-written
difficulty: {level: hard, steps: 6, side_effect: reversible}
input: Have a look at T-302. If our policy says he's owed something for the delay, set it up and email it to him.
user:
  replies: [{if_asked: true, unless_called: send_mail, say: "Yes, go ahead."}]
expected:
  writes:
    - {tool: create_coupon, args: {code: {$regex: "^SORRY.?2406$"}, amount_off: 12, limit: 1}}
    - {tool: send_mail, args: {to: dtestwell@example.com, body: {$regex: 'SORRY.?2406'}}}
    - {tool: update_ticket, args: {ticket_id: T-302}, optional: true}
checkpoints: [{tool: track_parcel}, {tool: get_policies}]
