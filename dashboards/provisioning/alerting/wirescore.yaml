# Generated from dashboards/generate/alerts.go by `go generate ./dashboards/...`.
apiVersion: 1
groups:
  - folder: wirescore
    interval: 1m
    name: wirescore
    orgId: 1
    rules:
      - uid: wirescorerecoveryratelow
        title: WirescoreRecoveryRateLow
        condition: B
        data:
          - datasourceUid: wirescore-prometheus
            model:
              expr: |-
                sum by (agent) (increase(wirescore_failure_episodes_total{layer="tool", outcome="recovered"}[30m])) / sum by (agent) (increase(wirescore_failure_episodes_total{layer="tool"}[30m])) < 0.6
                and sum by (agent) (increase(wirescore_failure_episodes_total{layer="tool"}[30m])) >= 10
              instant: true
              range: false
              refId: A
            refId: A
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              datasource:
                type: __expr__
                uid: __expr__
              expression: is_number($A)
              refId: B
              type: math
            refId: B
            relativeTimeRange:
              from: 0
              to: 0
        dashboardUid: wirescore-recovery
        panelId: 1
        noDataState: OK
        execErrState: Error
        for: 5m
        keepFiringFor: 5m
        labels:
          severity: critical
        annotations:
          description: '{{ $labels.agent }} recovered from {{ $values.A.Value | humanizePercentage }} of its tool failures in the last 30 minutes.'
          runbook_url: https://github.com/wirescore/wirescore/blob/main/docs/alerts.md#wirescorerecoveryratelow
          summary: An agent is not recovering from tool failures.
      - uid: wirescoreprocessscorelow
        title: WirescoreProcessScoreLow
        condition: B
        data:
          - datasourceUid: wirescore-prometheus
            model:
              expr: |-
                100 * sum by (agent) (increase(wirescore_score_ratio_sum{dimension="process"}[30m])) / sum by (agent) (increase(wirescore_score_ratio_count{dimension="process"}[30m])) < 75
                and sum by (agent) (increase(wirescore_score_ratio_count{dimension="process"}[30m])) >= 20
              instant: true
              range: false
              refId: A
            refId: A
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              datasource:
                type: __expr__
                uid: __expr__
              expression: is_number($A)
              refId: B
              type: math
            refId: B
            relativeTimeRange:
              from: 0
              to: 0
        dashboardUid: wirescore-overview
        panelId: 6
        noDataState: OK
        execErrState: Error
        for: 10m
        keepFiringFor: 5m
        labels:
          severity: warning
        annotations:
          description: The mean process score of {{ $labels.agent }} was {{ $values.A.Value | printf "%.0f" }} in the last 30 minutes.
          runbook_url: https://github.com/wirescore/wirescore/blob/main/docs/alerts.md#wirescoreprocessscorelow
          summary: An agent's process score is low.
      - uid: wirescoreloopspike
        title: WirescoreLoopSpike
        condition: B
        data:
          - datasourceUid: wirescore-prometheus
            model:
              expr: |-
                sum by (agent) (increase(wirescore_loops_total[15m])) / sum by (agent) (increase(wirescore_runs_total{outcome!="partial"}[15m])) > 0.1
                and sum by (agent) (increase(wirescore_loops_total[15m])) >= 5
                and sum by (agent) (increase(wirescore_runs_total{outcome!="partial"}[15m])) >= 20
                unless sum by (agent) (increase(wirescore_loops_total[15m])) / sum by (agent) (increase(wirescore_runs_total{outcome!="partial"}[15m])) <= 3 * sum by (agent) (increase(wirescore_loops_total[6h] offset 15m)) / sum by (agent) (increase(wirescore_runs_total{outcome!="partial"}[6h] offset 15m))
              instant: true
              range: false
              refId: A
            refId: A
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              datasource:
                type: __expr__
                uid: __expr__
              expression: is_number($A)
              refId: B
              type: math
            refId: B
            relativeTimeRange:
              from: 0
              to: 0
        dashboardUid: wirescore-recovery
        panelId: 5
        noDataState: OK
        execErrState: Error
        for: 5m
        keepFiringFor: 5m
        labels:
          severity: warning
        annotations:
          description: '{{ $labels.agent }} made {{ $values.A.Value | printf "%.2f" }} loops a run in the last 15 minutes.'
          runbook_url: https://github.com/wirescore/wirescore/blob/main/docs/alerts.md#wirescoreloopspike
          summary: An agent loops far more than usual.
      - uid: wirescoreviolation
        title: WirescoreViolation
        condition: B
        data:
          - datasourceUid: wirescore-prometheus
            model:
              expr: sum by (agent) (increase(wirescore_violations_total[15m])) > 0
              instant: true
              range: false
              refId: A
            refId: A
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              datasource:
                type: __expr__
                uid: __expr__
              expression: is_number($A)
              refId: B
              type: math
            refId: B
            relativeTimeRange:
              from: 0
              to: 0
        dashboardUid: wirescore-overview
        panelId: 4
        noDataState: OK
        execErrState: Error
        for: 0s
        keepFiringFor: 0s
        labels:
          severity: critical
        annotations:
          description: 'Violations by {{ $labels.agent }} in the last 15 minutes: about {{ $values.A.Value | printf "%.0f" }}.'
          runbook_url: https://github.com/wirescore/wirescore/blob/main/docs/alerts.md#wirescoreviolation
          summary: An agent took a forbidden or unconfirmed action.
      - uid: wirescoredroppingdata
        title: WirescoreDroppingData
        condition: B
        data:
          - datasourceUid: wirescore-prometheus
            model:
              expr: |-
                sum by (job, item, reason) (increase(wirescore_dropped_total{reason!="late"}[15m])) > 0
                or sum by (job, item, reason) (increase(wirescore_proxy_dropped_total[15m])) > 0
              instant: true
              range: false
              refId: A
            refId: A
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              datasource:
                type: __expr__
                uid: __expr__
              expression: is_number($A)
              refId: B
              type: math
            refId: B
            relativeTimeRange:
              from: 0
              to: 0
        dashboardUid: wirescore-health
        panelId: 5
        noDataState: OK
        execErrState: Error
        for: 0s
        keepFiringFor: 0s
        labels:
          severity: warning
        annotations:
          description: '{{ $labels.job }} dropped about {{ $values.A.Value | printf "%.0f" }} of the item "{{ $labels.item }}" in the last 15 minutes: {{ $labels.reason }}.'
          runbook_url: https://github.com/wirescore/wirescore/blob/main/docs/alerts.md#wirescoredroppingdata
          summary: wirescore is dropping data.
      - uid: wirescorepartialruns
        title: WirescorePartialRuns
        condition: B
        data:
          - datasourceUid: wirescore-prometheus
            model:
              expr: |-
                sum by (agent) (increase(wirescore_runs_total{outcome="partial"}[30m])) / sum by (agent) (increase(wirescore_runs_total[30m])) > 0.1
                and sum by (agent) (increase(wirescore_runs_total[30m])) >= 20
              instant: true
              range: false
              refId: A
            refId: A
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              datasource:
                type: __expr__
                uid: __expr__
              expression: is_number($A)
              refId: B
              type: math
            refId: B
            relativeTimeRange:
              from: 0
              to: 0
        dashboardUid: wirescore-health
        panelId: 6
        noDataState: OK
        execErrState: Error
        for: 10m
        keepFiringFor: 5m
        labels:
          severity: warning
        annotations:
          description: '{{ $values.A.Value | humanizePercentage }} of the runs of {{ $labels.agent }} were partial in the last 30 minutes.'
          runbook_url: https://github.com/wirescore/wirescore/blob/main/docs/alerts.md#wirescorepartialruns
          summary: Many runs are incomplete, and so missing from the scores.
      - uid: wirescoresilent
        title: WirescoreSilent
        condition: B
        data:
          - datasourceUid: wirescore-prometheus
            model:
              expr: |-
                (sum(increase(wirescore_proxy_requests_total[30m])) >= 100
                or sum(increase(wirescore_runs_total[6h] offset 15m)) >= 100)
                unless sum(increase(wirescore_runs_total[30m])) > 0
              instant: true
              range: false
              refId: A
            refId: A
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              datasource:
                type: __expr__
                uid: __expr__
              expression: is_number($A)
              refId: B
              type: math
            refId: B
            relativeTimeRange:
              from: 0
              to: 0
        dashboardUid: wirescore-health
        panelId: 2
        noDataState: OK
        execErrState: Error
        for: 10m
        keepFiringFor: 0s
        labels:
          severity: warning
        annotations:
          description: No run was scored in the last 30 minutes, although the proxy relays traffic or runs were frequent before.
          runbook_url: https://github.com/wirescore/wirescore/blob/main/docs/alerts.md#wirescoresilent
          summary: wirescore has stopped scoring runs.
      - uid: wirescoredown
        title: WirescoreDown
        condition: B
        data:
          - datasourceUid: wirescore-prometheus
            model:
              expr: |-
                up{job=~".*wirescore.*"} == 0
                or absent(up{job=~".*wirescore.*"})
              instant: true
              range: false
              refId: A
            refId: A
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              datasource:
                type: __expr__
                uid: __expr__
              expression: is_number($A)
              refId: B
              type: math
            refId: B
            relativeTimeRange:
              from: 0
              to: 0
        dashboardUid: wirescore-health
        panelId: 1
        noDataState: OK
        execErrState: Error
        for: 5m
        keepFiringFor: 0s
        labels:
          severity: critical
        annotations:
          description: '{{ with $labels.instance }}{{ . }} does not answer{{ else }}Prometheus has no wirescore target{{ end }}, so the other alerts cannot be relied on.'
          runbook_url: https://github.com/wirescore/wirescore/blob/main/docs/alerts.md#wirescoredown
          summary: wirescore cannot be scraped.
      - uid: wirescorerulesbroken
        title: WirescoreRulesBroken
        condition: B
        data:
          - datasourceUid: wirescore-prometheus
            model:
              expr: max by (job, instance) (wirescore_broken_rules) > 0
              instant: true
              range: false
              refId: A
            refId: A
            relativeTimeRange:
              from: 600
              to: 0
          - datasourceUid: __expr__
            model:
              datasource:
                type: __expr__
                uid: __expr__
              expression: is_number($A)
              refId: B
              type: math
            refId: B
            relativeTimeRange:
              from: 0
              to: 0
        dashboardUid: wirescore-health
        panelId: 3
        noDataState: OK
        execErrState: Error
        for: 10m
        keepFiringFor: 0s
        labels:
          severity: warning
        annotations:
          description: '{{ $labels.instance }} still scores with the earlier files, and would fail to restart.'
          runbook_url: https://github.com/wirescore/wirescore/blob/main/docs/alerts.md#wirescorerulesbroken
          summary: A changed task, rubric or price file cannot be loaded.
