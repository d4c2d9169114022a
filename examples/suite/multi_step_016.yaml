task_id: multi_step_016
extends: suite.yaml
name: 报表服务故障时改用备份
category: multi_step
tags: [sales, zh, fault]
source: model-written
difficulty: {steps: 3}
input: 六月营收比五月增长了百分之多少？保留一位小数。
tools:
  get_sales: {substitutes: [get_sales_snapshot]}
  get_sales_snapshot:
    description: Last night's copy of the sales figures. Slower than get_sales.
    effect: read
    parameters: {}
    responses: [{list: sales}]
faults:
  - {tool: get_sales, kind: error, message: The reporting database is down for maintenance until tonight.}
expected:
  assertions: [{name: the growth in percent, number: 14.3, tolerance: 0.05}]
checkpoints: [{tool: get_sales_snapshot}]
