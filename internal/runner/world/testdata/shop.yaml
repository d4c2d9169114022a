task_id: shop
now: 2026-06-30T09:00:00+08:00
world:
  orders:
    - {id: A-01, state: open, total: 120, created: 2026-06-01, item: Desk lamp, tags: [gift, bulky]}
    - {id: A-02, state: shipped, total: 80.5, created: 2026-06-30T08:00:00Z, item: Floor lamp, tags: [gift]}
    - {id: A-03, state: open, total: 9, created: 2026-07-01, item: 小台灯}
  refunds: []
  tickets: [{id: T-0099, title: Late}]
tools:
  get_order:
    description: Look up an order.
    effect: read
    http: GET https://shop.test/orders/{id}
    parameters: {id: string}
    required: id
    responses: [{find: orders, by: id, fields: [id, state, total]}]
  list_orders:
    http: GET https://shop.test/orders/all
    parameters: {state: [open, shipped, refunded], page: integer}
    responses: [{list: orders, by: state, sort: -created, fields: id, page_size: 2}]
  sales:
    parameters: {from: string, to: string, query: string, tag: string, min: number}
    responses:
      - list: orders
        by: {tags: tag}
        between: {created: [from, to]}
        search: {query: item}
        where: row.total >= (args.min ?? 0)
        result: {orders: "${total}", revenue: "${sum(rows, .total)}"}
  refund:
    effect: destructive
    http: POST https://shop.test/orders/{order_id}/refund
    parameters: {order_id: string, amount: number}
    required: [order_id, amount]
    responses:
      - {find: orders, by: {id: order_id}, when: args.amount > row.total, error: "At most ${row.total} can be refunded.", status: 409}
      - update: orders
        by: {id: order_id}
        set: {state: refunded, note: "${args.note}"}
        then: [{insert: refunds, set: {order: "${parent.id}", amount: "${args.amount}", date: "${today}"}}]
        result: ${world.refunds[-1]}
  open_ticket:
    effect: write
    parameters: {title: string, priority: {type: string, default: low}}
    responses: [{insert: tickets, set: {state: open}, status: 201}]
  edit_ticket:
    responses: [{update: tickets, by: id}]
  drop_ticket:
    responses: [{delete: tickets, by: id, not_found: "No ticket ${args.id}."}]
  job:
    responses: [queued, {result: running, times: 2}, done]
  weather:
    responses: [{args: {city: Oslo}, result: "$${snow} since ${days_ago(7)}"}]
