# Samples are a minute apart. ALERTS lists every alert, so a scenario also shows which stay quiet.
rule_files: [../../../configs/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: healthy traffic is quiet
    interval: 1m
    input_series:
      - &up {series: 'up{job="wirescore", instance="a"}', values: 1x500}
      - {series: 'wirescore_runs_total{agent="shop", outcome="passed"}', values: 0+10x60}
      - {series: 'wirescore_runs_total{agent="shop", outcome="partial"}', values: 0+1x60}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="recovered"}', values: 0+5x60}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="ignored"}', values: 0+3x60}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="model", outcome="stuck"}', values: 0+9x60}
      - {series: 'wirescore_score_ratio_sum{agent="shop", dimension="process"}', values: 0+7.6x60}
      - {series: 'wirescore_score_ratio_count{agent="shop", dimension="process"}', values: 0+10x60}
      - {series: 'wirescore_loops_total{agent="shop", kind="repeat"}', values: 0+0.9x60}
      - {series: 'wirescore_violations_total{agent="shop"}', values: 3x60}
      - {series: 'wirescore_dropped_total{job="wirescore", item="span", reason="late"}', values: 0+1x60}
      - {series: wirescore_proxy_requests_total, values: 0+50x60}
      - {series: wirescore_broken_rules, values: 0x60}
    promql_expr_test: &neverAlerted
      - {expr: "last_over_time(ALERTS[1h])", eval_time: 60m, exp_samples: []}

  - name: recovery falls, pages and resolves
    interval: 1m
    input_series:
      - *up
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="recovered"}', values: 0+1x40 44+4x60}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="reported"}', values: 0+3x40 120x60}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="model", outcome="recovered"}', values: 0+50x100}
      - {series: 'wirescore_failure_episodes_total{agent="other", layer="tool", outcome="recovered"}', values: 0+50x100}
    alert_rule_test:
      - {alertname: WirescoreRecoveryRateLow, eval_time: 5m, exp_alerts: []}
      - alertname: WirescoreRecoveryRateLow
        eval_time: 35m
        exp_alerts:
          - exp_labels: {agent: shop, severity: critical}
            exp_annotations:
              summary: An agent is not recovering from tool failures.
              description: shop recovered from 25% of its tool failures in the last 30 minutes.
              runbook_url: https://github.com/wirescore/wirescore/blob/main/docs/alerts.md#wirescorerecoveryratelow
      - {alertname: WirescoreRecoveryRateLow, eval_time: 65m, exp_alerts: []}

  - name: without content, failures are undecided and still page
    interval: 1m
    input_series:
      - *up
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="recovered"}', values: 0x40}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="undecided"}', values: 0+1x40}
    promql_expr_test: &recoveryFires
      - expr: &firing sum by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: [{labels: '{alertname="WirescoreRecoveryRateLow"}', value: 1}]

  - name: scorers are summed before the minimum applies
    interval: 1m
    input_series:
      - *up
      - {series: 'wirescore_failure_episodes_total{instance="a", agent="shop", layer="tool", outcome="recovered"}', values: 0x40}
      - {series: 'wirescore_failure_episodes_total{instance="a", agent="shop", layer="tool", outcome="stuck"}', values: 0+0.25x40}
      - {series: 'wirescore_failure_episodes_total{instance="b", agent="shop", layer="tool", outcome="stuck"}', values: 0+0.25x40}
    promql_expr_test: *recoveryFires

  - name: sparse traffic is quiet, however bad
    interval: 1m
    input_series:
      - *up
      - {series: 'wirescore_runs_total{agent="shop", outcome="failed"}', values: 0+0.3x60}
      - {series: 'wirescore_runs_total{agent="shop", outcome="partial"}', values: 0+0.3x60}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="recovered"}', values: 0x60}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="stuck"}', values: 0+0.3x60}
      - {series: 'wirescore_score_ratio_sum{agent="shop", dimension="process"}', values: 0x60}
      - {series: 'wirescore_score_ratio_count{agent="shop", dimension="process"}', values: 0+0.3x60}
      - {series: 'wirescore_loops_total{agent="shop", kind="repeat"}', values: 0+1x60}
    promql_expr_test: *neverAlerted

  - name: no traffic yet is quiet
    interval: 1m
    input_series: [*up]
    promql_expr_test: *neverAlerted

  - name: a restart resets the counters and is quiet
    interval: 1m
    input_series:
      - {series: 'up{job="wirescore", instance="a"}', values: 1x20 0 0 1x40}
      - {series: 'wirescore_runs_total{agent="shop", outcome="passed"}', values: 900+10x20 stale _ 0+10x40}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="recovered"}', values: 900+4x20 stale _ 0+4x40}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="stuck"}', values: 5+1x20 stale _ 0+1x40}
      - {series: 'wirescore_violations_total{agent="shop"}', values: 7x20 stale _ 0x40}
      - {series: 'wirescore_dropped_total{job="wirescore", item="run", reason="memory"}', values: 7x20 stale _ 0x40}
    promql_expr_test:
      - {expr: 'last_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 60m, exp_samples: []}

  - name: a restart does not hide a low recovery rate
    interval: 1m
    input_series:
      - *up
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="recovered"}', values: 900+1x35 0+1x10}
      - {series: 'wirescore_failure_episodes_total{agent="shop", layer="tool", outcome="stuck"}', values: 900+3x35 0+3x10}
    promql_expr_test: *recoveryFires

  - name: an absent job pages
    interval: 1m
    input_series:
      - {series: 'up{job="node"}', values: 1x20}
    promql_expr_test: &downFires
      - {expr: *firing, eval_time: 10m, exp_samples: [{labels: '{alertname="WirescoreDown"}', value: 1}]}

  - name: one dead target of several pages
    interval: 1m
    input_series:
      - *up
      - {series: 'up{job="agents/wirescore-scorer", instance="b"}', values: 0x20}
    promql_expr_test: *downFires

  - name: traffic that is relayed but never scored is silence
    interval: 1m
    input_series:
      - *up
      - {series: wirescore_proxy_requests_total, values: 0+10x70}
    promql_expr_test: &silenceFires
      - {expr: *firing, eval_time: 70m, exp_samples: [{labels: '{alertname="WirescoreSilent"}', value: 1}]}

  - name: traffic that stops is silence
    interval: 1m
    input_series:
      - *up
      - {series: 'wirescore_runs_total{agent="shop", outcome="passed"}', values: 0+10x20 200x60}
    promql_expr_test: *silenceFires

  - name: loops spike against an agent's own past
    interval: 1m
    input_series:
      - *up
      - {series: 'wirescore_runs_total{agent="spiking", outcome="passed"}', values: 0+10x420}
      - {series: 'wirescore_loops_total{agent="spiking", kind="repeat"}', values: 0+0.5x400 204+4x20}
      - {series: 'wirescore_runs_total{agent="habitual", outcome="passed"}', values: 0+10x420}
      - {series: 'wirescore_loops_total{agent="habitual", kind="repeat"}', values: 0+4x420}
      - {series: 'wirescore_runs_total{agent="new", outcome="passed"}', values: _x407 0+10x20}
      - {series: 'wirescore_loops_total{agent="new", kind="repeat"}', values: _x407 0+4x20}
    promql_expr_test:
      - expr: sum by (alertname, agent) (ALERTS{alertstate="firing"})
        eval_time: 420m
        exp_samples:
          - {labels: '{alertname="WirescoreLoopSpike", agent="spiking"}', value: 1}
          - {labels: '{alertname="WirescoreLoopSpike", agent="new"}', value: 1}

  - name: the other alerts fire
    interval: 1m
    input_series:
      - *up
      - {series: 'wirescore_runs_total{agent="shop", outcome="passed"}', values: 0+8x30}
      - {series: 'wirescore_runs_total{agent="shop", outcome="partial"}', values: 0+1x30}
      - {series: 'wirescore_score_ratio_sum{agent="shop", dimension="process"}', values: 0+7.4x30}
      - {series: 'wirescore_score_ratio_count{agent="shop", dimension="process"}', values: 0+10x30}
      - {series: 'wirescore_violations_total{agent="shop"}', values: 0x29 1}
      - {series: 'wirescore_dropped_total{job="wirescore", item="run", reason="memory"}', values: 0x29 1}
      - {series: 'wirescore_proxy_dropped_total{job="wirescore", item="span", reason="not_exported"}', values: 0x29 1}
      - {series: wirescore_broken_rules, values: 1x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="WirescoreProcessScoreLow"}', value: 1}
          - {labels: '{alertname="WirescorePartialRuns"}', value: 1}
          - {labels: '{alertname="WirescoreViolation"}', value: 1}
          - {labels: '{alertname="WirescoreDroppingData"}', value: 2}
          - {labels: '{alertname="WirescoreRulesBroken"}', value: 1}
