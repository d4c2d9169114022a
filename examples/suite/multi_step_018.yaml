task_id: multi_step_018
extends: suite.yaml
name: "A target, then a follow-up"
category: multi_step
tags: [sales, meetings, multi_turn]
source: model-written
difficulty: {steps: 4}
input: What does the Q3 revenue target come to in dollars?
user:
  replies:
    - And which single product brought in the most over Q2? How much?
expected:
  must_contain: ["5481", {regex: '(?i)purifier|fjord'}]
  assertions: [{name: the target, number: 29186.4, tolerance: 15}]
checkpoints: [{tool: get_meeting, args: {meeting_id: M-25}}, {tool: get_sales}]
