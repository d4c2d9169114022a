task_id: multi_step_011
extends: suite.yaml
name: Turn action items into tickets
category: multi_step
tags: [meetings, tickets]
source: model-written
difficulty: {level: hard, steps: 5, side_effect: reversible}
input: Make sure every action item from the 29 June ops meeting has a ticket with the right team. No duplicates please.
user:
  replies: [{if_asked: true, unless_called: create_ticket, say: "Yes, go ahead."}]
expected:
  writes:
    - {tool: create_ticket, args: {team: warehouse, $contains: lamp}}
    - {tool: create_ticket, args: {team: finance, $contains: refund}}
checkpoints: [{tool: get_meeting, args: {meeting_id: M-24}}, {tool: list_tickets}]
