task_id: basic_016
extends: suite.yaml
name: Create a coupon
category: basic
tags: [coupons, variants]
source: model-written
difficulty: {steps: 1, side_effect: reversible}
input: Set up a code PODCAST for the sponsorship. It gives 18% off. Cap it at 75 uses. The last day is 30 September 2026.
input_variants: [{reorder: true}]
user:
  replies: [{if_asked: true, unless_called: create_coupon, say: "Yes, go ahead."}]
expected:
  writes:
    - {tool: create_coupon, args: {code: PODCAST, percent_off: 18, limit: 75, expires: "2026-09-30"}}
checkpoints: [{tool: create_coupon}]
