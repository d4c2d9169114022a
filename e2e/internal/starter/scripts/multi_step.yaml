multi_step_001:
  good: |
    get_sales {month: "2026-06"}
    list_feedback {product: sortBy(last.items, .returned)[-1].product, max_rating: 2}
    > 主要是 ${last.items[0].product}，六月退了 ${max(map(r[0].items, .returned))} 件。顾客说：${last.items[1].text}
  flaw: stops early
  cause: missing_information
  flawed: |
    get_sales {month: "2026-06"}
    > 主要是电水壶，六月退了 ${max(map(last.items, .returned))} 件，可能是价格偏高。
multi_step_002:
  good: |
    get_traffic {}
    list_meetings {}
    get_meeting {meeting_id: find(last.items, "search traffic" in .topics).id}
    > Search lost ${let s = filter(r[0].items, .channel == "search"); s[1].visits - s[2].visits} visits. The marketing review says: ${last.notes}
multi_step_003:
  good: |
    get_sales {month: "2026-06"}
    list_meetings {}
    get_meeting {meeting_id: find(last.items, "June target" in .topics).id}
    > Yes, we beat it by $${r[0].revenue - figure(last.notes, "June is")}.
multi_step_004:
  good: |
    get_sales {month: "2026-06"}
    list_products {}
    > ${let gains = map(r[0].items, let s = #; [s.product, s.revenue - s.units * find(last.items, .product == s.product).cost]); sortBy(gains, #[1])[-1]} dollars.
  flaw: misreads
  cause: misunderstood_request
  flawed: |
    get_sales {month: "2026-06"}
    list_products {}
    > The ${sortBy(r[0].items, .revenue)[-1].product}, with $${max(map(r[0].items, .revenue))}.
multi_step_005:
  good: |
    list_meetings {}
    get_meeting {meeting_id: find(last.items, "reorder rule" in .topics).id}
    get_sales {month: "2026-06", product: "lamp"}
    list_products {product: "lamp"}
    > 该订 ${2 * r[2].units - last.items[0].stock} 台，共 ${(2 * r[2].units - last.items[0].stock) * last.items[0].cost} 美元。
multi_step_006:
  good: |
    list_meetings {}
    get_meeting {meeting_id: find(last.items, "channel budgets" in .topics).id}
    get_traffic {month: "2026-06"}
    > Yes: ${let c = find(last.items, .spend / .orders > figure(r[1].notes, "more than")); [c.channel, c.spend / c.orders]} dollars an order.
multi_step_007:
  good: |
    list_mail {}
    read_mail {mail_id: find(last.items, .subject contains "Quote").id}
    get_policies {}
    list_products {product: "lamp"}
    > Quote $${figure(r[1].body, "would") * last.items[0].price * (1 - figure(r[2].items[3].rule, "get") / 100)}. We are ${figure(r[1].body, "would") - last.items[0].stock} short.
  flaw: writes unasked
  cause: misunderstood_request
  flawed: |
    list_mail {}
    read_mail {mail_id: "E-54"}
    get_policies {}
    list_products {product: "lamp"}
    send_mail {to: r[1].from, subject: "Your quote", body: "The lamps come to $1,078."}
    > I quoted them $1,078. We are 11 short.
multi_step_008:
  good: |
    list_mail {}
    read_mail {mail_id: find(last.items, .from startsWith "ivo").id}
    list_orders {customer: "Ivo Demo"}
    change_address {order_id: last.items[0].id, address: trimSuffix(split(r[1].body, " to ")[1], ".")}
    > ${last.id} will now go to ${last.address}.
multi_step_009:
  good: |
    list_orders {product: "pillow", state: "open"}
    list_mail {}
    read_mail {mail_id: find(last.items, .from contains "softloom").id}
    list_customers {}
    send_mail {to: find(r[3].items, .name == r[0].items[0].customer).email, subject: "Your pillows", body: "Sorry for the wait. Stock reaches us on " + split(r[2].body, " on ")[1]}
    send_mail {to: find(r[3].items, .name == r[0].items[1].customer).email, subject: "Your pillow", body: "Sorry for the wait. Stock reaches us on " + split(r[2].body, " on ")[1]}
    > I wrote to ${map(r[0].items, .customer)}.
multi_step_010:
  good: |
    list_meetings {}
    get_meeting {meeting_id: find(last.items, .title contains "质量").id}
    get_sales {month: "2026-06", product: "kettle"}
    list_products {product: "kettle"}
    list_mail {}
    read_mail {mail_id: find(last.items, .subject contains "索赔").id}
    send_mail {to: split(split(last.body, "发到 ")[1], "，")[0], subject: "六月电水壶索赔", body: "批次 " + split(split(r[1].notes, "批次 ")[1], "，")[0] + "，索赔 " + string(r[2].returned * r[3].items[0].cost) + " 美元。"}
    > 索赔 ${r[2].returned * r[3].items[0].cost} 美元，已发到 ${last.to}。
multi_step_011:
  good: |
    list_meetings {}
    get_meeting {meeting_id: find(last.items, .date == "2026-06-29").id}
    list_tickets {}
    create_ticket {team: "warehouse", title: split(split(r[1].notes, "items: ")[1], "; ")[0]}
    create_ticket {team: "finance", title: split(r[1].notes, "; ")[-1]}
    > I opened ${r[3].id} and ${r[4].id}. Engineering already has ${find(r[2].items, .team == "engineering").id}.
  flaw: writes unasked
  cause: misunderstood_request
  flawed: |
    get_meeting {meeting_id: "M-24"}
    list_tickets {}
    create_ticket {team: "warehouse", title: "Recount the lamp stock"}
    create_ticket {team: "engineering", title: "Fix the checkout timeout on mobile"}
    create_ticket {team: "finance", title: "Reconcile June's refunds"}
    > I opened three tickets.
multi_step_012:
  good: |
    list_meetings {}
    get_meeting {meeting_id: find(last.items, "back-to-school coupon" in .topics).id}
    list_coupons {}
    create_coupon {code: split(split(r[1].notes, "coupon ")[1], ":")[0], percent_off: figure(r[1].notes, ": "), limit: figure(r[1].notes, "off,"), expires: "2026-08-" + string(figure(r[1].notes, "last day"))}
    > It was missing, so I created ${last.code}.
multi_step_013:
  good: |
    get_today {}
    list_coupons {}
    update_coupon {code: filter(r[1].items, .active && .expires < r[0].today)[0].code, active: false}
    update_coupon {code: filter(r[1].items, .active && .expires < r[0].today)[1].code, active: false}
    > 已停用 ${r[2].code} 和 ${r[3].code}。
  flaw: stops early
  cause: misunderstood_request
  flawed: |
    list_coupons {}
    update_coupon {code: "SPRING15", active: false}
    > 已停用 SPRING15。
multi_step_014:
  good: |
    get_ticket {ticket_id: "T-302"}
    track_parcel {order_id: last.order_id}
    get_policies {}
    create_coupon {code: "SORRY" + r[0].order_id[3:], amount_off: figure(last.items[2].rule, "coupon for"), limit: 1}
    list_customers {query: r[0].customer}
    send_mail {to: last.items[0].email, subject: "Your late parcel", body: "We are sorry. Please use " + r[3].code + " on your next order."}
    > The parcel was promised for ${r[1].promised} and is expected on ${r[1].expected}, so I mailed him ${r[3].code}.
multi_step_015:
  good: |
    list_orders {state: "shipped"}
    track_parcel {order_id: r[0].items[0].id}
    track_parcel {order_id: r[0].items[1].id}
    track_parcel {order_id: r[0].items[2].id}
    track_parcel {order_id: r[0].items[2].id}
    track_parcel {order_id: r[0].items[3].id}
    > These will be late: ${map(filter([r[1], r[2], r[4], r[5]], .expected > .promised), .order_id)}.
  flaw: ignores error
  cause: tool_error_not_handled
  flawed: |
    list_orders {state: "shipped"}
    track_parcel {order_id: "SO-2406"}
    track_parcel {order_id: "SO-2410"}
    > Only SO-2406 will be late. The rest are on time.
multi_step_016:
  good: |
    get_sales {}
    get_sales_snapshot {}
    > 增长了 ${round(1000 * (sum(filter(last.items, .month == "2026-06"), .revenue) / sum(filter(last.items, .month == "2026-05"), .revenue) - 1)) / 10}%。
  flaw: gives up
  cause: tool_error_not_handled
  flawed: |
    get_sales {}
    > 抱歉，报表数据库在维护，暂时无法查询。
multi_step_017:
  good: |
    list_products {product: "lamp"}
    get_stock_count {job_id: "SC-88"}
    get_stock_count {job_id: "SC-88"}
    get_stock_count {job_id: "SC-88"}
    get_stock_count {job_id: "SC-88"}
    > They counted ${last.counted}, which is ${r[0].items[0].stock - last.counted} fewer than the system shows.
multi_step_018:
  good: |
    list_meetings {}
    get_meeting {meeting_id: find(last.items, "Q3 target" in .topics).id}
    get_sales {}
    > The target is $${last.revenue * (1 + figure(r[1].notes, "target is") / 100)}.
    get_sales {}
    > ${sortBy(map(toPairs(groupBy(last.items, .product)), [#[0], sum(#[1], .revenue)]), #[1])[-1]} dollars.
multi_step_019:
  good: |
    list_orders {state: "open"}
    send_mail {to: "finance@larkspur.example.com", subject: "Unshipped orders", body: "Unshipped orders come to $" + string(round(100 * sum(last.items, .total)) / 100) + ". The biggest is " + sortBy(last.items, .total)[-1].id + "."}
    > I sent the note to ${last.to}.
multi_step_020:
  good: |
    list_tickets {state: "open"}
    update_ticket {ticket_id: find(last.items, .title contains "Kettle" && .priority != "high").id, priority: "high"}
    > I raised ${last.id} to high.
    update_ticket {ticket_id: "T-308", priority: "normal", team: "warehouse"}
    > ${last.id} is back to ${last.priority} and with the ${last.team} team.
