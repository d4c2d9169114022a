task_id: multi_step_002
extends: suite.yaml
name: Why visits fell
category: multi_step
tags: [traffic, meetings]
source: model-written
difficulty: {steps: 4, ambiguity: low}
input: Site visits were down in June compared with May even though we spent more. Which channel lost them, how many did it lose, and does anyone know why?
expected:
  must_contain: [{regex: '(?i)search'}, {any_of: ["820", "-820"]}, {regex: '(?i)migrat|404|sitemap|new platform'}]
checkpoints: [{tool: get_traffic}, {tool: get_meeting}]
