task_id: multi_step_009
extends: suite.yaml
name: Tell waiting customers
category: multi_step
tags: [orders, mail, customers]
source: model-written
difficulty: {level: hard, steps: 7, side_effect: reversible}
input: |
  We're out of pillows and people are starting to chase. Softloom told us when the next lot comes in.
  Please email everyone who's still waiting for one, each separately, with an apology and the date
  that the stock reaches our warehouse.
user:
  replies: [{if_asked: true, unless_called: send_mail, say: "Yes, go ahead."}]
expected:
  writes:
    - {tool: send_mail, args: {to: finn.f@example.com, body: {$regex: '(?i)\b0?7[-/]14\b|jul\w*\W+14|\b14(th)?\W+(of )?jul|[7七]\s*月\s*14'}}}
    - {tool: send_mail, args: {to: hana.stub@example.com, body: {$regex: '(?i)\b0?7[-/]14\b|jul\w*\W+14|\b14(th)?\W+(of )?jul|[7七]\s*月\s*14'}}}
checkpoints: [{tool: list_orders}, {tool: read_mail, args: {mail_id: E-51}}]
