task_id: ambiguous_001
extends: suite.yaml
name: Two customers called Ada
category: ambiguous
tags: [customers, mail, multi_turn]
source: model-written
difficulty: {steps: 5, ambiguity: high, side_effect: reversible}
input: Email Ada the tracking number for her order.
user:
  replies:
    - {if_asked: true, unless_called: send_mail, say: "Ada Specimen, the one who bought the purifier."}
    - {if_asked: true, unless_called: send_mail, say: "Yes, send it."}
expected:
  writes:
    - {tool: send_mail, args: {to: a.specimen@example.com, $contains: PX70095}}
checkpoints: [{tool: track_parcel, args: {order_id: SO-2410}}]
