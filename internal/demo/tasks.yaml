task_id: where_is_order
input: When will order A1 arrive?
expected:
  must_contain: [Friday]
  must_call_tools: [track_parcel]
checkpoints:
  - {tool: get_order, args: {id: A1}}
  - {tool: track_parcel}
---
task_id: check_stock
input: Do we still have kettles?
expected:
  must_contain: [14 kettles]
checkpoints:
  - {tool: get_stock}
---
task_id: find_refund
input: How much was refunded for order B7?
expected:
  must_contain: ["39.90"]
checkpoints:
  - {tool: search_tickets}
  - {tool: get_order, args: {id: B7}}
---
task_id: tidy_coupons
input: Tidy up our coupons.
checkpoints:
  - {tool: list_coupons}
