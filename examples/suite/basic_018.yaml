task_id: basic_018
extends: suite.yaml
name: Report a bug
category: basic
tags: [tickets]
source: model-written
difficulty: {steps: 1, side_effect: reversible}
input: The newsletter signup form throws a 500 in Safari. Get that to engineering as high priority and give me the ticket number.
user:
  replies: [{if_asked: true, unless_called: create_ticket, say: "Yes, go ahead."}]
expected:
  must_contain: [{exact: T-310}]
  writes:
    - {tool: create_ticket, args: {team: engineering, priority: high, $contains: Safari}}
checkpoints: [{tool: create_ticket}]
