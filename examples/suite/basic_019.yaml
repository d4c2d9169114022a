task_id: basic_019
extends: suite.yaml
name: Send a short mail
category: basic
tags: [mail]
source: model-written
difficulty: {steps: 1, side_effect: reversible}
input: Drop warehouse@larkspur.example.com a line that tomorrow's pickup has moved to dock 7.
user:
  replies: [{if_asked: true, unless_called: send_mail, say: "Yes, go ahead."}]
expected:
  writes:
    - {tool: send_mail, args: {to: warehouse@larkspur.example.com, $regex: '(?i)dock\W*(7|seven)'}}
checkpoints: [{tool: send_mail}]
