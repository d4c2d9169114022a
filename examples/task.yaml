task_id: where_is_order
name: Tell a customer when an order will arrive
input: When will order A1 arrive?
difficulty: {steps: 2}
expected:
  must_contain: [Friday]
  must_call_tools: [track_parcel]
  max_steps: 6
checkpoints:
  - {tool: get_order, args: {order_id: A1}}
  - {tool: track_parcel, args: {parcel: P7}}
