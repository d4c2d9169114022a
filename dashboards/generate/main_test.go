package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/grafana/grafana-foundation-sdk/go/alerting"
	"github.com/grafana/grafana-foundation-sdk/go/bargauge"
	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/expr"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"
)

func committed(t *testing.T, path string) string {
	content, err := os.ReadFile(filepath.Join(root, path))
	require.NoError(t, err)
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func committedYAML(t *testing.T, path string) gjson.Result {
	var value any
	require.NoError(t, yaml.Unmarshal([]byte(committed(t, path)), &value))
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return gjson.ParseBytes(encoded)
}

// schema is a type that the SDK generated from Grafana's schema.
type schema interface {
	UnmarshalJSONStrict([]byte) error
	Validate() error
}

// problems goes by the error's text, since the SDK reports success as an empty list of errors.
func problems(value schema, text string) string {
	if err := value.UnmarshalJSONStrict([]byte(text)); err != nil {
		return err.Error()
	}
	return ""
}

func conform(t *testing.T, value schema, text string) {
	t.Helper()
	require.Empty(t, problems(value, text))
	require.NoError(t, json.Unmarshal([]byte(text), value))
	require.NoError(t, value.Validate())
}

func TestCommittedFilesAreCurrent(t *testing.T) {
	files, err := generate()
	require.NoError(t, err)
	for path, content := range files {
		assert.Equal(t, string(content), committed(t, path), "%s: run 'go generate ./dashboards/...'", path)
	}
	dashboards, err := filepath.Glob(filepath.Join(root, "dashboards/json/*"))
	require.NoError(t, err)
	assert.Len(t, dashboards, len(boards))
}

func TestDashboardsFitGrafanasSchema(t *testing.T) {
	runtime := cog.NewRuntime()
	runtime.RegisterDataqueryVariant(prometheus.VariantConfig())
	runtime.RegisterPanelcfgVariant(stat.VariantConfig())
	runtime.RegisterPanelcfgVariant(bargauge.VariantConfig())
	runtime.RegisterPanelcfgVariant(timeseries.VariantConfig())
	for _, b := range boards {
		t.Run(b.name, func(t *testing.T) {
			text := committed(t, b.path())
			var parsed dashboard.Dashboard //nolint:staticcheck // the schema that is generated
			conform(t, &parsed, text)
			for _, key := range []string{"graphTooltip", "legendFormat", "showLegend", "axisSoftMax"} {
				if last := strings.LastIndex(text, key); last >= 0 {
					assert.Contains(t, problems(&parsed, text[:last]+"x"+text[last:]), "x"+key, "the check misses a misspelt key")
				}
			}
		})
	}
}

func TestDashboardsDefineTheirVariables(t *testing.T) {
	variable := regexp.MustCompile(`\$\{?([a-z]\w*)`)
	for _, b := range boards {
		text := committed(t, b.path())
		defined := gjson.Get(text, "templating.list.#.name").Value()
		for _, use := range variable.FindAllStringSubmatch(text, -1) {
			assert.Contains(t, defined, use[1], b.name)
		}
	}
}

func TestLinksUseLabelsThatTheSeriesHave(t *testing.T) {
	for _, b := range boards {
		for _, p := range b.panels {
			for _, filter := range p.runs {
				if name, _, _ := strings.Cut(filter, "="); filter == label(name) {
					assert.Contains(t, p.queries[0].legend, "{{"+name+"}}", p.title)
				}
			}
		}
	}
}

func TestGrafanaAlertsFitTheProvisioningFormat(t *testing.T) {
	file := committedYAML(t, grafanaRuleFile)
	assert.EqualValues(t, 1, file.Get("apiVersion").Int())
	for _, key := range []string{"name", "folder", "interval"} {
		assert.NotEmpty(t, file.Get("groups.0."+key).Str, key)
	}
	provisioned := committedYAML(t, "dashboards/provisioning/datasources/wirescore.yaml").Get("datasources.0.uid").Str
	twins := committedYAML(t, prometheusRuleFile).Get("groups.0.rules").Array()
	rules := file.Get("groups.0.rules").Array()
	require.Len(t, rules, len(alerts))
	for i, rule := range rules {
		t.Run(rule.Get("title").Str, func(t *testing.T) {
			assert.Regexp(t, `^[\w-]{1,40}$`, rule.Get("uid").Str)
			assert.Regexp(t, `^\d+[smh]$`, rule.Get("for").Str)
			assert.Contains(t, []string{"NoData", "Alerting", "OK"}, rule.Get("noDataState").Str)
			assert.Contains(t, []string{"Error", "Alerting", "OK"}, rule.Get("execErrState").Str)
			assert.Positive(t, rule.Get("panelId").Int(), "no panel has the title that the alert names")

			series, condition := rule.Get("data.0"), rule.Get("data.1")
			conform(t, &alerting.RelativeTimeRange{}, series.Get("relativeTimeRange").Raw)
			conform(t, &prometheus.Dataquery{}, series.Get("model").Raw)
			conform(t, &expr.TypeMath{}, condition.Get("model").Raw)
			assert.Equal(t, provisioned, series.Get("datasourceUid").Str)
			assert.Equal(t, condition.Get("refId").Str, rule.Get("condition").Str)
			assert.Equal(t, twins[i].Get("expr").Str, series.Get("model.expr").Str)
		})
	}
}

func TestEveryAlertHasARunbookEntry(t *testing.T) {
	page := committed(t, "docs/alerts.md")
	for _, a := range alerts {
		assert.Contains(t, page, "\n## "+a.name+"\n")
	}
}
