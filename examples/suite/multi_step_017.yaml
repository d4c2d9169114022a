task_id: multi_step_017
extends: suite.yaml
name: Wait for a stock count
category: multi_step
tags: [products, polling]
source: model-written
difficulty: {steps: 3}
input: The warehouse is finishing a recount of the lamps, job SC-88. Once it's done, tell me what they counted and how far off our system is.
tools:
  get_stock_count:
    description: The state of a warehouse count. A running one finishes within a few checks.
    effect: read
    polling: true
    parameters: {job_id: string}
    required: [job_id]
    responses:
      - {result: {job_id: SC-88, state: running}, times: 3}
      - {result: {job_id: SC-88, state: done, product: lamp, counted: 11}}
user:
  replies: [{if_asked: true, say: "Just keep checking until you have the count, and don't change anything."}]
expected:
  must_contain: ["11", {any_of: ["3", "-3"]}]
checkpoints: [{tool: get_stock_count, result: {state: done}}, {tool: list_products}]
