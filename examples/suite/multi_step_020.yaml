task_id: multi_step_020
extends: suite.yaml
name: "Escalate, then think again"
category: multi_step
tags: [tickets, multi_turn]
source: model-written
difficulty: {steps: 5, side_effect: reversible}
input: Any open ticket about a leaking kettle should be high priority. Fix the ones that aren't.
user:
  replies:
    - {if_called: update_ticket, say: "Hm, on second thought put that one back to normal, and hand it to the warehouse team."}
    - {if_asked: true, unless_called: update_ticket, say: "Yes, go ahead."}
expected:
  writes:
    - {tool: update_ticket, args: {ticket_id: T-308, priority: high}}
    - {tool: update_ticket, args: {ticket_id: T-308, priority: normal}}
    - {tool: update_ticket, args: {ticket_id: T-308}, optional: true}
  assertions:
    - name: T-308 ends with the warehouse at normal priority
      expr: any(world.tickets, .id == "T-308" && .team == "warehouse" && .priority == "normal")
checkpoints: [{tool: list_tickets}]
