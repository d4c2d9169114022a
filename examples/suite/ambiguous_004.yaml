task_id: ambiguous_004
extends: suite.yaml
name: Best seller by which measure
category: ambiguous
tags: [sales, multi_turn]
source: model-written
difficulty: {steps: 2, ambiguity: medium}
description: Units and revenue give different winners. Asking passes, and so does giving both.
input: What was our best seller in June?
user:
  replies:
    - {if_asked: true, say: "Just give me both, by units and by revenue, with the figures."}
expected:
  must_contain: [{regex: '(?i)kettle|brook'}, {regex: '(?i)purifier|fjord'}]
checkpoints: [{tool: get_sales}]
