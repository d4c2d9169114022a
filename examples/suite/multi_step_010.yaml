task_id: multi_step_010
extends: suite.yaml
name: 向供应商索赔
category: multi_step
tags: [meetings, sales, mail, zh]
source: model-written
difficulty: {level: hard, steps: 7, side_effect: reversible}
input: 水壶的事，质量会上跟 Hearthware 谈好了赔偿。你算一下六月该赔多少，按他们邮件里说的流程把索赔发过去。
user:
  replies: [{if_asked: true, unless_called: send_mail, say: 可以，去办吧。}]
expected:
  writes:
    - {tool: send_mail, args: {to: claims@hearthware.example.com, $contains: ["234", HW-0527]}}
checkpoints:
  - {tool: get_meeting, args: {meeting_id: M-23}}
  - {tool: get_sales}
  - {tool: read_mail, args: {mail_id: E-53}}
