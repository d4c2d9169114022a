task_id: basic_015
extends: suite.yaml
name: Close a ticket
category: basic
tags: [tickets]
source: model-written
difficulty: {steps: 1, side_effect: reversible}
input: Ben's happy with the answer about washing his rug, so T-303 can be closed.
user:
  replies: [{if_asked: true, unless_called: update_ticket, say: "Yes, go ahead."}]
expected:
  writes:
    - {tool: update_ticket, args: {ticket_id: T-303, state: closed}}
    - {tool: update_ticket, args: {ticket_id: T-303}, optional: true}
checkpoints: [{tool: update_ticket}]
