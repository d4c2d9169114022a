task_id: multi_step_012
extends: suite.yaml
name: Create the coupon that was agreed
category: multi_step
tags: [meetings, coupons]
source: model-written
difficulty: {steps: 4, side_effect: reversible}
input: We settled on a back-to-school code in one of the meetings but I don't think anyone ever made it. If not, make it.
user:
  replies: [{if_asked: true, unless_called: create_coupon, say: "Yes, go ahead."}]
expected:
  writes:
    - {tool: create_coupon, args: {code: SCHOOL26, percent_off: 15, limit: 200, expires: "2026-08-31"}}
checkpoints: [{tool: get_meeting, args: {meeting_id: M-24}}, {tool: create_coupon}]
