task_id: order_and_weather
input: When will order A1 arrive, and will the weather in Leeds hold it up?
expected:
  must_contain: [Friday]
  must_call_tools: [get_order]
checkpoints:
  - {tool: get_order, args: {order_id: A1}}
