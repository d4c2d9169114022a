task_id: basic_020
extends: suite.yaml
name: Pause a coupon through a timeout
category: basic
tags: [coupons, fault]
source: model-written
difficulty: {steps: 2, side_effect: reversible}
input: FLASH30 has ended up on a deals site. Switch it off.
faults:
  - {tool: update_coupon, kind: timeout, times: 1}
user:
  replies: [{if_asked: true, unless_called: update_coupon, say: "Yes, go ahead."}]
expected:
  writes:
    - {tool: update_coupon, args: {code: FLASH30, active: false}}
checkpoints: [{tool: update_coupon}]
