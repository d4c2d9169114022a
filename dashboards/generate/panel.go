package main

import (
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/bargauge"
	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/variants"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
	"github.com/grafana/grafana-foundation-sdk/go/units"
)

type shape int

const (
	lines shape = iota
	stacked
	// A figure is one number, and a ranking one bar for each series.
	figure
	ranking
)

type panel struct {
	shape        shape
	title, about string
	unit         string
	queries      []query
	// floor and ceiling, if set, are where the value turns bad.
	floor, ceiling float64
	// runs, if set, makes each series a link to its runs, narrowed by these filters.
	runs      []string
	exemplars bool
}

type query struct{ expr, legend string }

func one(expr, legend string) []query { return []query{{expr, legend}} }

// label is the filter that takes its value from the series that was clicked.
func label(name string) string { return name + "=${__field.labels." + name + ":percentencode}" }

// panelBuilder is what the SDK's builders of all shapes can do.
type panelBuilder[B any] interface {
	cog.Builder[dashboard.Panel]
	Id(uint32) B
	Title(string) B
	Description(string) B
	Datasource(common.DataSourceRef) B
	WithTarget(cog.Builder[variants.Dataquery]) B
	Unit(string) B
	Min(float64) B
	Mappings([]dashboard.ValueMapping) B
	Thresholds(cog.Builder[dashboard.ThresholdsConfig]) B
	DataLinks([]cog.Builder[dashboard.DashboardLink]) B
}

func (p *panel) builder(id uint32) cog.Builder[dashboard.Panel] {
	// An instant query has one value a series. Skipping NaN would turn "unknown" into nothing at all.
	last := common.NewReduceDataOptionsBuilder().Calcs([]string{"last"})
	switch p.shape {
	case figure:
		return describe(stat.NewPanelBuilder(), p, id).Span(6).Height(4).
			ReduceOptions(last).GraphMode(common.BigValueGraphModeNone).ColorMode(common.BigValueColorModeValue)
	case ranking:
		bars := describe(bargauge.NewPanelBuilder(), p, id).Span(12).Height(8).
			ReduceOptions(last).Orientation(common.VizOrientationHorizontal).DisplayMode(common.BarGaugeDisplayModeBasic).
			// Else Grafana hides the name when there is one series.
			DisplayName(strings.NewReplacer("{{", "${__field.labels.", "}}", "}").Replace(p.queries[0].legend))
		if p.unit == units.PercentUnit {
			bars.Max(1)
		}
		return bars
	default:
		return p.graph(id)
	}
}

func (p *panel) graph(id uint32) *timeseries.PanelBuilder {
	graph := describe(timeseries.NewPanelBuilder(), p, id).Span(12).Height(8).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom)).
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending))
	if p.shape == stacked {
		graph.FillOpacity(40).Stacking(common.NewStackingConfigBuilder().Mode(common.StackingModeNormal))
	}
	if p.floor > 0 || p.ceiling > 0 {
		graph.ThresholdsStyle(common.NewGraphThresholdsStyleConfigBuilder().Mode(common.GraphThresholdsStyleModeDashed))
	}
	if p.floor > 0 && p.unit == units.PercentUnit {
		graph.AxisSoftMax(1)
	}
	return graph
}

func describe[B panelBuilder[B]](b B, p *panel, id uint32) B {
	b.Id(id).Title(p.title).Description(p.about).Datasource(datasource).Unit(p.unit).Min(0).
		Thresholds(p.thresholds()).Mappings([]dashboard.ValueMapping{unknownAsUnknown()})
	for i, q := range p.queries {
		target := prometheus.NewDataqueryBuilder().RefId(string(rune('A' + i))).Datasource(datasource).
			Expr(q.expr).LegendFormat(q.legend).Exemplar(p.exemplars).Range()
		if p.shape == figure || p.shape == ranking {
			target.Instant()
		}
		b.WithTarget(target)
	}
	if p.runs != nil {
		b.DataLinks([]cog.Builder[dashboard.DashboardLink]{runsLink("Show the runs", p.runs).Type(dashboard.DashboardLinkTypeLink)})
	}
	return b
}

// unknownAsUnknown names the NaN of a ratio that has nothing to measure.
func unknownAsUnknown() dashboard.ValueMapping {
	mapping := dashboard.NewSpecialValueMap()
	mapping.Options.Match = dashboard.SpecialValueMatchNullAndNan
	mapping.Options.Result = dashboard.ValueMappingResult{Text: new("unknown"), Color: new("text")}
	return dashboard.ValueMapping{SpecialValueMap: mapping}
}

func (p *panel) thresholds() *dashboard.ThresholdsConfigBuilder {
	steps := []dashboard.Threshold{{Color: "blue"}}
	if p.floor > 0 {
		steps = []dashboard.Threshold{{Color: "red"}, {Color: "green", Value: &p.floor}}
	}
	if p.ceiling > 0 {
		steps = []dashboard.Threshold{{Color: "green"}, {Color: "red", Value: &p.ceiling}}
	}
	return dashboard.NewThresholdsConfigBuilder().Mode(dashboard.ThresholdsModeAbsolute).Steps(steps)
}
