package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/alerting"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/expr"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
)

const (
	runbook            = "https://github.com/wirescore/wirescore/blob/main/docs/alerts.md"
	evaluationInterval = "1m"
	// datasourceUID is that of provisioning/datasources/wirescore.yaml. An alert cannot use a variable.
	datasourceUID = "wirescore-prometheus"
	expressionUID = "__expr__"
)

type object = map[string]any

func (a *alert) annotations(value string) object {
	return object{
		"summary":     a.summary,
		"description": strings.ReplaceAll(a.description, "$value", value),
		"runbook_url": runbook + "#" + strings.ToLower(a.name),
	}
}

type prometheusRule struct {
	Alert         string `yaml:"alert"`
	Expr          string `yaml:"expr"`
	For           string `yaml:"for"`
	KeepFiringFor string `yaml:"keep_firing_for,omitempty"`
	Labels        object `yaml:"labels"`
	Annotations   object `yaml:"annotations"`
}

func prometheusRules() object {
	var rules []prometheusRule
	for _, a := range alerts {
		rules = append(rules, prometheusRule{a.name, a.expr, a.pending, a.linger, object{"severity": a.severity}, a.annotations("$value")})
	}
	return object{"groups": []object{{"name": "wirescore", "interval": evaluationInterval, "rules": rules}}}
}

// grafanaRule is a rule of a provisioning file. The SDK's Rule is that of the HTTP API, whose keys differ.
type grafanaRule struct {
	UID           string `yaml:"uid"`
	Title         string `yaml:"title"`
	Condition     string `yaml:"condition"`
	Data          []any  `yaml:"data"`
	DashboardUID  string `yaml:"dashboardUid"`
	PanelID       int    `yaml:"panelId"`
	NoDataState   string `yaml:"noDataState"`
	ExecErrState  string `yaml:"execErrState"`
	For           string `yaml:"for"`
	KeepFiringFor string `yaml:"keepFiringFor"`
	Labels        object `yaml:"labels"`
	Annotations   object `yaml:"annotations"`
}

func grafanaRules() (object, error) {
	var rules []grafanaRule
	for _, a := range alerts {
		data, err := a.grafanaQueries()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", a.name, err)
		}
		rules = append(rules, grafanaRule{
			UID: strings.ToLower(a.name), Title: a.name, Condition: "B", Data: data,
			DashboardUID: a.board.uid(), PanelID: 1 + slices.IndexFunc(a.board.panels, func(p panel) bool { return p.title == a.panel }),
			// The expression returns nothing while all is well.
			NoDataState: string(alerting.RuleNoDataStateOK), ExecErrState: string(alerting.RuleExecErrStateError),
			For: a.pending, KeepFiringFor: cmp.Or(a.linger, "0s"),
			Labels: object{"severity": a.severity}, Annotations: a.annotations("$values.A.Value"),
		})
	}
	group := object{"orgId": 1, "name": "wirescore", "folder": "wirescore", "interval": evaluationInterval, "rules": rules}
	return object{"apiVersion": 1, "groups": []object{group}}, nil
}

// grafanaQueries fires on every series of the expression, as Prometheus does.
// The expression alone would not do: Grafana takes a value of 0, the worst recovery rate, for "normal".
func (a *alert) grafanaQueries() (data []any, err error) {
	const lookback = 600
	series, err := alerting.NewQueryBuilder("A").DatasourceUid(datasourceUID).RelativeTimeRange(lookback, 0).
		Model(prometheus.NewDataqueryBuilder().RefId("A").Expr(a.expr).Instant()).Build()
	if err != nil {
		return nil, err
	}
	present := expr.NewTypeMathBuilder().RefId("B").Expression("is_number($A)").
		Datasource(common.DataSourceRef{Type: new(expressionUID), Uid: new(expressionUID)})
	condition, err := alerting.NewQueryBuilder("B").DatasourceUid(expressionUID).RelativeTimeRange(0, 0).
		Model(expr.NewExprBuilder().TypeMath(present)).Build()
	if err != nil {
		return nil, err
	}
	// The SDK's types name their keys for JSON only.
	encoded, err := json.Marshal([]alerting.Query{series, condition})
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &data)
	return data, err
}
