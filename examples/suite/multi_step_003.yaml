task_id: multi_step_003
extends: suite.yaml
name: Revenue against target
category: multi_step
tags: [sales, meetings, variants]
source: model-written
difficulty: {steps: 3}
input: Did we hit the June revenue target? By how many dollars either way?
input_variants: ["How far over or under target was June revenue, in dollars?", {noise: auto}]
expected:
  must_contain: ["385"]
checkpoints: [{tool: get_sales}, {tool: get_meeting, args: {meeting_id: M-21}}]
