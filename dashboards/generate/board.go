package main

import (
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
)

const tag = "wirescore"

var datasource = common.DataSourceRef{Type: new("prometheus"), Uid: new("${datasource}")}

// board is a dashboard. Its panels fill rows from left to right.
type board struct {
	name, title, about string
	panels             []panel
	// byTask adds a task variable.
	byTask bool
}

func (b *board) uid() string  { return "wirescore-" + b.name }
func (b *board) path() string { return "dashboards/json/" + b.name + ".json" }

//nolint:staticcheck // only the newest Grafana reads the schema that replaces this one
func (b *board) builder() *dashboard.DashboardBuilder {
	built := dashboard.NewDashboardBuilder("wirescore / "+b.title).
		Uid(b.uid()).Description(b.about).Tags([]string{tag}).
		Time("now-6h", "now").Refresh("1m").Tooltip(dashboard.DashboardCursorSyncCrosshair).
		Link(dashboard.NewDashboardLinkBuilder("Dashboards").Type(dashboard.DashboardLinkTypeDashboards).Tags([]string{tag}).IncludeVars(true).KeepTime(true)).
		Link(runsLink("Runs", nil).Type(dashboard.DashboardLinkTypeLink).Icon("external link")).
		WithVariable(dashboard.NewDatasourceVariableBuilder("datasource").Label("Data source").Type("prometheus")).
		WithVariable(labelVariable("agent", "Agent", "wirescore_runs_total"))
	if b.byTask {
		built.WithVariable(labelVariable("task", "Task", `wirescore_task_runs_total{agent=~"$agent"}`))
	}
	built.WithVariable(windowVariable()).WithVariable(pageVariable())
	for i, p := range b.panels {
		built.WithPanel(p.builder(uint32(i + 1)))
	}
	return built
}

func option(text, value string) dashboard.VariableOption {
	return dashboard.VariableOption{
		Text: dashboard.StringOrArrayOfString{String: &text}, Value: dashboard.StringOrArrayOfString{String: &value},
	}
}

func labelVariable(label, title, series string) *dashboard.QueryVariableBuilder {
	return dashboard.NewQueryVariableBuilder(label).Label(title).Datasource(datasource).
		Query(dashboard.StringOrMap{String: new("label_values(" + series + ", " + label + ")")}).
		Refresh(dashboard.VariableRefreshOnTimeRangeChanged).Sort(dashboard.VariableSortAlphabeticalAsc).
		Multi(true).IncludeAll(true).AllValue(".*").Current(option("All", "$__all"))
}

func windowVariable() *dashboard.CustomVariableBuilder {
	return dashboard.NewCustomVariableBuilder("window").Label("Window").
		Description("Each point of a graph covers the runs that closed in this much time before it.").
		Values(dashboard.StringOrMap{String: new("5m,15m,30m,1h,6h,1d")}).Current(option(halfHour.window, halfHour.window))
}

func pageVariable() *dashboard.TextBoxVariableBuilder {
	const address = "http://localhost:7879"
	return dashboard.NewTextBoxVariableBuilder("page").Label("wirescore's page").
		Description("Where your browser reaches wirescore's web page. Links lead there.").
		DefaultValue(dashboard.StringOrMap{String: new(address)}).Current(option(address, address))
}

// runsLink leads to the live runs of the dashboard's time range that the filters select.
func runsLink(title string, filters []string) *dashboard.DashboardLinkBuilder {
	const inRange = "${page:raw}/runs?source=live&since=${__from:date:iso}&until=${__to:date:iso}"
	url := strings.Join(append([]string{inRange}, filters...), "&")
	return dashboard.NewDashboardLinkBuilder(title).Url(url).TargetBlank(true)
}
