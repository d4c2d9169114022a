# For compose.yaml. Elsewhere, change the two targets and the token's file.
global:
  scrape_interval: 15s

rule_files: [alerts.yaml]

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  # Alerts and dashboards look for "wirescore" in the job's name, and sum over all targets.
  - job_name: wirescore
    authorization:
      credentials_file: /run/secrets/wirescore_token
    static_configs:
      - targets: ["wirescore:7879"]
