package processor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/confmap/confmaptest"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/processor/processortest"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	"github.com/wirescore/wirescore/processor"
)

func load(t *testing.T, name string) *processor.Config {
	file, err := confmaptest.LoadConf("testdata/config.yaml")
	require.NoError(t, err)
	section, err := file.Sub(name)
	require.NoError(t, err)
	config := processor.NewFactory().CreateDefaultConfig().(*processor.Config)
	require.NoError(t, section.Unmarshal(config))
	return config
}

func TestConfig(t *testing.T) {
	full := load(t, "full")
	require.NoError(t, full.Validate())
	assert.Equal(t, []any{"tasks/", 10, 512, time.Minute}, []any{full.Tasks, full.Limits.MaxRuns, full.Limits.MaxMiB, full.Timeouts.ForeignIdle})
	for name, want := range map[string]string{"no_room": "max_mib", "no_unit": "give a unit", "negative": "reload_interval", "twice": "named twice"} {
		assert.ErrorContains(t, load(t, name).Validate(), want)
	}
}

func TestStartFailsOnWhatIsMissing(t *testing.T) {
	config := load(t, "full")
	for _, want := range []string{"list it under service.extensions", "rubric.yaml"} {
		p, err := processor.NewFactory().CreateTraces(t.Context(), processortest.NewNopSettings(processor.Type), config, consumertest.NewNop())
		require.NoError(t, err)
		assert.ErrorContains(t, p.Start(t.Context(), componenttest.NewNopHost()), want)
		assert.NoError(t, p.Shutdown(t.Context()))
		config.Sinks = nil
	}
}

func TestOwnTelemetry(t *testing.T) {
	telemetry, settings, factory := componenttest.NewTelemetry(), processortest.NewNopSettings(processor.Type), processor.NewFactory()
	settings.TelemetrySettings = telemetry.NewTelemetrySettings()
	p, err := factory.CreateTraces(t.Context(), settings, factory.CreateDefaultConfig(), consumertest.NewNop())
	require.NoError(t, err)
	require.NoError(t, p.Start(t.Context(), componenttest.NewNopHost()))
	require.NoError(t, p.ConsumeTraces(t.Context(), spansOf(flakyRun("whole"))))
	require.NoError(t, p.ConsumeTraces(t.Context(), spansOf(flakyRun("open"), 0)))
	for name, want := range map[string]int64{"spans": 7, "runs": 1, "open_runs": 1} {
		got, err := telemetry.GetMetric("otelcol_processor_wirescore_" + name)
		require.NoError(t, err)
		assert.Equal(t, want, got.Data.(metricdata.Sum[int64]).DataPoints[0].Value, name)
	}
	require.NoError(t, p.Shutdown(t.Context()))
	require.NoError(t, telemetry.Shutdown(t.Context()))
}
