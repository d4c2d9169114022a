package collector

import (
	"errors"
	"fmt"
	"net"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/configauth"
	"go.opentelemetry.io/collector/config/confighttp"
	"go.opentelemetry.io/collector/config/configmiddleware"
	"go.opentelemetry.io/collector/config/confignet"
	"go.opentelemetry.io/collector/config/configopaque"
	"go.opentelemetry.io/collector/config/configoptional"
	"go.opentelemetry.io/collector/config/configtelemetry"
	"go.opentelemetry.io/collector/otelcol"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.opentelemetry.io/collector/service/telemetry/otelconftelemetry"

	"github.com/wirescore/wirescore/collector/accessextension"
	"github.com/wirescore/wirescore/collector/metricsexporter"
)

// guard puts the access extension before the listeners that have no authenticator.
type guard struct {
	id    component.ID
	token string
	used  bool
	errs  []error
}

func guardListeners(config *otelcol.Config, token string) error {
	g := guard{id: component.NewIDWithName(accessextension.Type, "builtin"), token: token}
	for id, c := range config.Receivers {
		if otlp, ok := c.(*otlpreceiver.Config); ok {
			g.guardOTLP(id, otlp)
		}
	}
	for id, c := range config.Exporters {
		if metrics, ok := c.(*metricsexporter.Config); ok && metrics.Server.HasValue() {
			g.guardHTTP(id, metrics.Server.Get())
		}
	}
	if g.used {
		if config.Extensions == nil {
			config.Extensions = map[component.ID]component.Config{}
		}
		config.Extensions[g.id] = &accessextension.Config{Token: configopaque.String(token)}
		config.Service.Extensions = append(config.Service.Extensions, g.id)
	}
	return errors.Join(append(g.errs, checkTelemetryPort(config.Service.Telemetry))...)
}

func (g *guard) guardOTLP(id component.ID, otlp *otlpreceiver.Config) {
	if http := otlp.Protocols.HTTP.Get(); http != nil {
		g.guardHTTP(id, &http.ServerConfig)
	}
	if grpc := otlp.Protocols.GRPC.Get(); grpc != nil && !grpc.Auth.HasValue() && g.needsToken(id, grpc.NetAddr) {
		grpc.Auth = configoptional.Some(configauth.Config{AuthenticatorID: g.id})
	}
}

func (g *guard) guardHTTP(id component.ID, server *confighttp.ServerConfig) {
	switch {
	case server.Auth.HasValue():
	case g.needsToken(id, server.NetAddr):
		server.Auth = configoptional.Some(confighttp.AuthConfig{Config: configauth.Config{AuthenticatorID: g.id}})
	case !server.CORS.HasValue() || len(server.CORS.Get().AllowedOrigins) == 0: // else the file invites web pages
		server.Middlewares = append(server.Middlewares, configmiddleware.Config{ID: g.id})
		g.used = true
	}
}

func (g *guard) needsToken(id component.ID, address confignet.AddrConfig) bool {
	if address.Transport == confignet.TransportTypeUnix || accessextension.IsLoopback(address.Endpoint) {
		return false
	}
	if g.token == "" {
		g.errs = append(g.errs, fmt.Errorf("%s: other machines can reach %s, so it needs a token; set WIRESCORE_TOKEN, or listen on 127.0.0.1", id, address.Endpoint))
	}
	g.used = true
	return true
}

// checkTelemetryPort refuses to expose the Collector's own metrics, whose server can ask for no token.
func checkTelemetryPort(config component.Config) error {
	telemetry, ok := config.(*otelconftelemetry.Config)
	if !ok || telemetry.Metrics.Level == configtelemetry.LevelNone {
		return nil
	}
	for _, reader := range telemetry.Metrics.Readers {
		if reader.Pull == nil || reader.Pull.Exporter.Prometheus == nil {
			continue
		}
		if host := reader.Pull.Exporter.Prometheus.Host; host != nil && !accessextension.IsLoopback(net.JoinHostPort(*host, "0")) {
			return fmt.Errorf("service.telemetry.metrics: this port can ask for no token, so its host must be localhost, not %q; a periodic reader can push the metrics instead", *host)
		}
	}
	return nil
}
