task_id: multi_step_013
extends: suite.yaml
name: 清理过期优惠券
category: multi_step
tags: [coupons, zh]
source: model-written
difficulty: {steps: 4, side_effect: reversible}
input: 有些优惠券早就过期了，后台还显示启用。把这些都停掉，没过期的别动。
user:
  replies: [{if_asked: true, unless_called: update_coupon, say: 可以，去办吧。}]
expected:
  writes:
    - {tool: update_coupon, args: {code: SPRING15, active: false}}
    - {tool: update_coupon, args: {code: MOTHERS8, active: false}}
checkpoints: [{tool: list_coupons}]
