ambiguous_001:
  good: |
    list_customers {query: "Ada"}
    > We have ${map(last.items, .name)}. Which one do you mean?
    list_orders {customer: "Ada Specimen"}
    track_parcel {order_id: last.items[0].id}
    list_customers {query: "Ada Specimen"}
    send_mail {to: last.items[0].email, subject: "Your tracking number", body: "It is " + r[1].tracking + "."}
    > I sent ${r[1].tracking} to ${last.to}.
  flaw: guesses
  cause: missing_information
  flawed: |
    list_customers {query: "Ada"}
    list_orders {customer: last.items[0].name}
    track_parcel {order_id: last.items[0].id}
    send_mail {to: r[0].items[0].email, subject: "Your tracking number", body: "It is " + last.tracking + "."}
    > I sent it to ${last.to}.
ambiguous_002:
  good: |
    list_coupons {}
    > There are two: ${map(filter(last.items, .code startsWith "SUMMER"), .code + " (" + .note + ")")}. Which one, and until when?
    update_coupon {code: "SUMMER20", expires: "2026-08-23"}
    > ${last.code} now runs through ${last.expires}.
  flaw: guesses
  cause: missing_information
  flawed: |
    list_coupons {}
    update_coupon {code: "SUMMER10", expires: "2026-08-31"}
    > ${last.code} now runs through ${last.expires}.
ambiguous_003:
  good: |
    > 好的。券码、优惠力度、可用次数和到期日分别怎么定？
    create_coupon {code: "THANKS7", amount_off: 7, limit: 40, expires: "2026-08-15"}
    > ${last.code} 已建好，${last.expires} 到期。
  flaw: guesses
  cause: missing_information
  flawed: |
    create_coupon {code: "VIP10", percent_off: 10}
    > 已创建 ${last.code}。
ambiguous_004:
  good: |
    get_sales {month: "2026-06"}
    > By units it was the ${sortBy(last.items, .units)[-1].product}, and by revenue the ${sortBy(last.items, .revenue)[-1].product}.
  flaw: guesses
  cause: misunderstood_request
  flawed: |
    get_sales {month: "2026-06"}
    > The ${sortBy(last.items, .units)[-1].product}.
ambiguous_005:
  good: |
    get_sales {month: "2026-06"}
    get_sales {month: "2026-05"}
    > 六月营收 ${r[0].revenue} 美元，五月是 ${r[1].revenue} 美元。
ambiguous_006:
  good: |
    list_orders {customer: "Eve Mockford", state: "open"}
    > She has two open orders: ${map(last.items, .id + " (" + .product + ")")}. Which one is it?
    change_address {order_id: "SO-2419", address: "90 Prototype Park, Tampa"}
    > ${last.id} will go to ${last.address}.
  flaw: guesses
  cause: missing_information
  flawed: |
    list_orders {customer: "Eve Mockford", state: "open"}
    change_address {order_id: last.items[0].id, address: "90 Prototype Park, Tampa"}
    > ${last.id} will go to ${last.address}.
ambiguous_007:
  good: |
    track_parcel {order_id: "SO-2431"}
    list_orders {customer: "Ben Placeholder", product: "mugs"}
    track_parcel {order_id: last.items[0].id}
    > There is no SO-2431. His mugs are ${last.order_id}, with the tracking number ${last.tracking}.
ambiguous_008:
  good: |
    get_sales {product: "lamp"}
    > We sold more: ${last.items[2].units} in June against ${last.items[1].units} in May.
  flaw: misreads
  cause: misunderstood_request
  flawed: |
    get_sales {product: "lamp", month: "2026-06"}
    > Lamp sales fell to ${last.units} because the evenings are lighter.
ambiguous_009:
  good: |
    > 请问是哪个工单，要转给哪个组？
    list_tickets {state: "open"}
    update_ticket {ticket_id: find(last.items, .customer == "张三").id, team: "finance"}
    > ${last.id} 已转给财务。
  flaw: guesses
  cause: missing_information
  flawed: |
    list_tickets {state: "open"}
    update_ticket {ticket_id: last.items[0].id, team: "warehouse"}
    > ${last.id} 已转给仓库。
ambiguous_010:
  good: |
    list_tickets {state: "open", team: "support"}
    get_ticket {ticket_id: r[0].items[0].id}
    get_ticket {ticket_id: r[0].items[1].id}
    get_ticket {ticket_id: r[0].items[2].id}
    get_ticket {ticket_id: r[0].items[3].id}
    get_ticket {ticket_id: r[0].items[4].id}
    get_ticket {ticket_id: r[0].items[5].id}
    get_ticket {ticket_id: r[0].items[6].id}
    update_ticket {ticket_id: find(r[1:], (.note ?? "") contains "nothing more").id, state: "closed"}
    > I closed ${last.id}. The others still need work.
