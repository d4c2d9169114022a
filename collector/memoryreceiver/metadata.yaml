type: wirescore_memory
display_name: wirescore Memory Receiver

status:
  class: receiver
  stability:
    beta: [traces]
  disable_codecov_badge: true
