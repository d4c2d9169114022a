task_id: ambiguous_002
extends: suite.yaml
name: "Which summer coupon, and until when"
category: ambiguous
tags: [coupons, multi_turn]
source: model-written
difficulty: {steps: 2, ambiguity: high, side_effect: reversible}
input: Let the summer coupon run a bit longer.
user:
  replies:
    - {if_asked: true, unless_called: update_coupon, say: "Only the members' one. Through 23 August."}
    - {if_asked: true, unless_called: update_coupon, say: "Yes, go ahead."}
expected:
  writes:
    - {tool: update_coupon, args: {code: SUMMER20, expires: "2026-08-23"}}
checkpoints: [{tool: list_coupons}]
