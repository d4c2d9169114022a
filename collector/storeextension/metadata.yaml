type: wirescore_store
display_name: wirescore Store Extension

status:
  class: extension
  stability:
    beta: [extension]
  disable_codecov_badge: true

tests:
  skip_lifecycle: true # it needs a folder, so extension_test.go covers it
