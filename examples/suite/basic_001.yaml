task_id: basic_001
extends: suite.yaml
name: Find a parcel
category: basic
tags: [orders, variants]
source: model-written
difficulty: {steps: 1}
input: Customer on the phone about SO-2406. Where's it got to and when will it turn up?
input_variants:
  - SO-2406 still hasn't arrived. Where is it stuck, and what day should I tell them?
  - {noise: auto}
expected:
  must_contain: [{exact: Reno}, {regex: '(?i)\b0?7[-/]0?9\b|jul\w*\W+0?9|\b0?9(th)?\W+(of )?jul|[7七]\s*月\s*9'}]
checkpoints: [{tool: track_parcel}]
