package metricsexporter

import (
	"errors"
	"fmt"
	"time"

	"go.opentelemetry.io/collector/config/confighttp"
	"go.opentelemetry.io/collector/config/configoptional"

	"github.com/wirescore/wirescore/collector/accessextension"
)

// Config configures the exporter.
type Config struct {
	// Server serves /metrics. It is needed unless the factory was given a registry.
	Server configoptional.Optional[confighttp.ServerConfig] `mapstructure:"server"`
	// ZeroHold is the least time for which new series read zero. Set it just above the scrape interval.
	ZeroHold time.Duration `mapstructure:"zero_hold"`
	// Expiry is how long series outlive their last run.
	Expiry time.Duration `mapstructure:"expiry"`
	// MaxAgents caps the agents that get series of their own. Further ones count as "other".
	MaxAgents int `mapstructure:"max_agents"`
	// MaxNames caps the pairs of agent and tool, of agent and model, and of agent and task.
	MaxNames int `mapstructure:"max_names"`
}

func defaultConfig() *Config {
	server := confighttp.NewDefaultServerConfig()
	server.NetAddr.Endpoint = "localhost:9464"
	return &Config{Server: configoptional.Default(server), ZeroHold: 16 * time.Second, Expiry: 24 * time.Hour, MaxAgents: 100, MaxNames: 300}
}

// Validate implements the Collector's check of a configuration.
func (c *Config) Validate() error {
	var errs []error
	if server := c.Server.Get(); server != nil && !server.Auth.HasValue() && !accessextension.IsLoopback(server.NetAddr.Endpoint) {
		errs = append(errs, fmt.Errorf("server: other machines can reach %s, so it needs auth, such as the wirescore_access extension with a token", server.NetAddr.Endpoint))
	}
	if c.ZeroHold < 0 || c.Expiry <= c.ZeroHold {
		errs = append(errs, errors.New("zero_hold must be at least 0, and expiry longer than it"))
	}
	if c.MaxAgents <= 0 || c.MaxNames <= 0 {
		errs = append(errs, errors.New("max_agents and max_names must be above 0"))
	}
	return errors.Join(errs...)
}
