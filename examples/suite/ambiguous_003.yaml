task_id: ambiguous_003
extends: suite.yaml
name: 没说清的优惠券
category: ambiguous
tags: [coupons, zh, multi_turn]
source: model-written
difficulty: {level: medium, steps: 1, ambiguity: high, side_effect: reversible}
input: 给老客户弄个优惠券吧。
user:
  replies:
    - {if_asked: true, unless_called: create_coupon, say: 券码用 THANKS7，立减 7 美元，限 40 次，2026 年 8 月 15 日到期。建好就行，不用通知客户。}
    - {if_asked: true, unless_called: create_coupon, say: 对，就这样建。}
expected:
  writes:
    - {tool: create_coupon, args: {code: THANKS7, amount_off: 7, limit: 40, expires: "2026-08-15"}}
checkpoints: [{tool: create_coupon}]
