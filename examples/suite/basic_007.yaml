task_id: basic_007
extends: suite.yaml
name: When and where the next meeting is
category: basic
tags: [meetings]
source: model-written
difficulty: {steps: 2}
input: I missed Q3 planning on Friday. When's the follow-up, and which room?
expected:
  must_contain: [{regex: '(?i)\b0?7[-/]17\b|jul\w*\W+17|\b17(th)?\W+(of )?jul|[7七]\s*月\s*17'}, {exact: Juniper}]
checkpoints: [{tool: get_meeting, args: {meeting_id: M-25}}]
