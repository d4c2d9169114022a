task_id: multi_step_006
extends: suite.yaml
name: Which channel to pause
category: multi_step
tags: [traffic, meetings]
source: model-written
difficulty: {steps: 3}
input: Marketing agreed some rule about pausing channels that cost too much. Going by June, does any channel fall foul of it? What did an order cost us there?
expected:
  must_contain: [{regex: '(?i)social'}, "31"]
checkpoints: [{tool: get_meeting, args: {meeting_id: M-22}}, {tool: get_traffic}]
