type: wirescore_access
display_name: wirescore Access Extension

status:
  class: extension
  stability:
    beta: [extension]
  disable_codecov_badge: true
