task_id: basic_012
extends: suite.yaml
name: 限流后查访问量
category: basic
tags: [traffic, zh, fault]
source: model-written
difficulty: {steps: 2}
input: 五月份网站一共有多少访问量？
faults:
  - {tool: get_traffic, kind: rate_limit, times: 1}
expected:
  must_contain: ["5450"]
checkpoints: [{tool: get_traffic}]
