task_id: multi_step_007
extends: suite.yaml
name: Work out a quote
category: multi_step
tags: [mail, policies, products]
source: model-written
difficulty: {steps: 4}
input: Some company mailed us about lamps for their office. What should we quote them in total, and how many lamps short are we right now? Don't reply to them yet.
expected:
  must_contain: ["1078", "11"]
checkpoints: [{tool: read_mail, args: {mail_id: E-54}}, {tool: get_policies}, {tool: list_products}]
