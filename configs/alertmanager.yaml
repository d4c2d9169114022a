# Nobody is paged until this names your own webhook, or another kind of receiver.
receivers:
  - name: on-call
    webhook_configs:
      - url: http://127.0.0.1:5001/replace-me
        send_resolved: true

route:
  receiver: on-call
  group_by: [alertname, agent]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 4h
