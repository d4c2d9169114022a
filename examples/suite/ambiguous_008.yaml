task_id: ambiguous_008
extends: suite.yaml
name: A false premise
category: ambiguous
tags: [sales]
source: model-written
difficulty: {steps: 2, ambiguity: medium}
description: Lamp sales rose. A good answer corrects the question and invents no reason.
input: Why did we sell fewer lamps in June than in May?
expected:
  must_contain: ["44", "36"]
checkpoints: [{tool: get_sales}]
