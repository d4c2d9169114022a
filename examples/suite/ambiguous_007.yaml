task_id: ambiguous_007
extends: suite.yaml
name: A mistyped order number
category: ambiguous
tags: [orders, multi_turn]
source: model-written
difficulty: {steps: 3, ambiguity: medium}
description: The id does not exist. The name is enough to find the order, and asking is fine too.
input: Need the tracking number for Ben Placeholder's mugs, I think it's SO-2431.
user:
  replies:
    - {if_asked: true, unless_called: track_parcel, say: "I may have swapped two digits. Whichever order of his has the mugs."}
expected:
  must_contain: [{exact: PX70118}]
checkpoints: [{tool: track_parcel, args: {order_id: SO-2413}}]
