# Scrape jobs for Prometheus's own configuration. Mount the wirescore Secret at /run/secrets/wirescore.
# Each pod is a target of its own: through a Service, the counters of several pods would be mixed up.
scrape_configs:
  - job_name: wirescore-scorer
    authorization: {credentials_file: /run/secrets/wirescore/scorer}
    kubernetes_sd_configs: &pods
      - role: pod
        namespaces: {own_namespace: true}
    relabel_configs:
      - &port {action: keep, source_labels: [__meta_kubernetes_pod_container_port_name], regex: wirescore}
      - {action: keep, source_labels: [__meta_kubernetes_pod_container_name], regex: scorer}
      - &name {source_labels: [__meta_kubernetes_pod_name], target_label: instance}

  - job_name: wirescore-gateway
    authorization: {credentials_file: /run/secrets/wirescore/gateway}
    kubernetes_sd_configs: *pods
    relabel_configs:
      - *port
      - {action: keep, source_labels: [__meta_kubernetes_pod_container_name], regex: gateway}
      - *name

  - job_name: wirescore-proxy
    authorization: {credentials_file: /run/secrets/wirescore/sidecar}
    kubernetes_sd_configs: *pods
    relabel_configs:
      - *port
      - {action: keep, source_labels: [__meta_kubernetes_pod_container_name], regex: wirescore}
      - *name
