# wirescore, Prometheus, Alertmanager and Grafana on one machine. See docs/production.md.
# WIRESCORE_TOKEN and GRAFANA_PASSWORD come from the environment, or from a .env file beside this one.
name: wirescore

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  wirescore:
    <<: *service
    build: {context: .., dockerfile: configs/Dockerfile}
    environment:
      WIRESCORE_TOKEN: ${WIRESCORE_TOKEN:?set it to the output of openssl rand -hex 32}
    ports: ["127.0.0.1:7878:7878", "127.0.0.1:7879:7879"]
    volumes: ["data:/data", "trust:/trust"]
    stop_grace_period: 1m # streams finish, then open runs are scored

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yaml
      - --storage.tsdb.path=/prometheus
      - --enable-feature=exemplar-storage
    secrets: [wirescore_token]
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yaml:ro
      - ./alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  alertmanager:
    <<: *service
    image: prom/alertmanager:v0.28.1
    command:
      - --config.file=/etc/alertmanager/alertmanager.yaml
      - --storage.path=/alertmanager
      - --cluster.listen-address=
    ports: ["127.0.0.1:9093:9093"]
    volumes:
      - ./alertmanager.yaml:/etc/alertmanager/alertmanager.yaml:ro
      - alertmanager:/alertmanager

  grafana:
    <<: *service
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose a password for the user admin}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/wirescore/overview.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ../dashboards/provisioning:/etc/grafana/provisioning:ro
      - ../dashboards/json:/etc/grafana/wirescore:ro
      - grafana:/var/lib/grafana

secrets:
  wirescore_token: {environment: WIRESCORE_TOKEN}

volumes:
  data:
  trust: # certificates for agents in other containers; the CA's key is not in it
  prometheus:
  alertmanager:
  grafana:
