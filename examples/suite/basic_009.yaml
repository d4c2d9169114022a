task_id: basic_009
extends: suite.yaml
name: A supplier's new price
category: basic
tags: [mail]
source: model-written
difficulty: {steps: 2}
input: Brightwell wrote to say their prices are going up. What will we be paying for a lamp?
expected:
  must_contain: ["24.50"]
checkpoints: [{tool: read_mail, args: {mail_id: E-52}}]
