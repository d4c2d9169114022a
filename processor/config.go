package processor

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"go.opentelemetry.io/collector/component"

	"github.com/wirescore/wirescore/processor/assemble"
)

// Config configures the processor.
type Config struct {
	Files `mapstructure:",squash"`
	// ReloadInterval is how often the files are checked for changes. Zero is never.
	ReloadInterval time.Duration `mapstructure:"reload_interval"`
	// IncludeContent lets prompts, results and evidence go on down the pipeline.
	IncludeContent bool `mapstructure:"include_content"`
	// Sinks names the extensions that receive each scored run whole. See [Sink].
	Sinks    []component.ID    `mapstructure:"sinks"`
	Limits   assemble.Limits   `mapstructure:"limits"`
	Timeouts assemble.Timeouts `mapstructure:"timeouts"`
}

func defaultConfig() component.Config {
	return &Config{ReloadInterval: 5 * time.Second, Limits: assemble.DefaultLimits(), Timeouts: assemble.DefaultTimeouts()}
}

// Validate implements the Collector's check of a configuration.
func (c *Config) Validate() error {
	var errs []error
	if c.ReloadInterval < 0 {
		errs = append(errs, errors.New("reload_interval must not be negative; 0 turns reloading off"))
	}
	if l := c.Limits; min(l.MaxRuns, l.MaxMiB, l.MaxSteps, l.ClosedRuns) <= 0 {
		errs = append(errs, errors.New("limits: max_runs, max_mib, max_steps and closed_runs must be above 0"))
	}
	if c.shortestTimeout() < time.Millisecond {
		errs = append(errs, errors.New("timeouts: missing_steps, abandoned, foreign_ended and foreign_idle must be at least 1ms; give a unit, as in 30s"))
	}
	for i, sink := range c.Sinks {
		if slices.Contains(c.Sinks[:i], sink) {
			errs = append(errs, fmt.Errorf("sinks: %s is named twice", sink))
		}
	}
	return errors.Join(errs...)
}

func (c *Config) shortestTimeout() time.Duration {
	return min(c.Timeouts.MissingSteps, c.Timeouts.Abandoned, c.Timeouts.ForeignEnded, c.Timeouts.ForeignIdle)
}
