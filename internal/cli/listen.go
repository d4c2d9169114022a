package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/collector/metricsexporter"
	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/web"
	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/step"
)

const (
	defaultProxyAddress = "127.0.0.1:7878"
	defaultHTTPAddress  = "127.0.0.1:7879"
	// The token has no flag, since other users can read a command line.
	tokenVariable = "WIRESCORE_TOKEN"
)

// listenOptions are the flags that 'serve' and 'proxy' share.
type listenOptions struct {
	proxy       string
	idle, drain time.Duration
}

func (o *listenOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.proxy, "proxy", defaultProxyAddress, "the proxy's `address`; beyond loopback, set $"+tokenVariable)
	flags.DurationVar(&o.idle, "idle", 0, "close a run after this long without traffic (default 2m)")
	flags.DurationVar(&o.drain, "drain", 20*time.Second, "how long streams may go on after SIGTERM")
}

func (a *app) tapOptions(cmd *cobra.Command, o *listenOptions) (engine.TapOptions, error) {
	config, err := a.settings()
	if err != nil {
		return engine.TapOptions{}, err
	}
	config.Runs.Idle = cmp.Or(o.idle, config.Runs.Idle)
	return engine.TapOptions{
		Settings: config, Address: o.proxy, Token: os.Getenv(tokenVariable),
		Source: step.SourceLive, Logger: newLogger(cmd, slog.LevelInfo),
	}, nil
}

// untilSignal ends at SIGINT or SIGTERM. A second signal ends the process at once.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func newRegistry() *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return registry
}

func listenHTTP(address string) (net.Listener, error) {
	if err := proxy.RequireToken(address, os.Getenv(tokenVariable)); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --http", err)
	}
	return listener, nil
}

// operatorRoutes serves /healthz to anyone, for probes, and /metrics behind the token.
func operatorRoutes(registry *prometheus.Registry) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.Handle("GET /metrics", web.Guard(os.Getenv(tokenVariable), metricsexporter.Handler(registry)))
	return mux
}

// serveHTTP serves in the background until the returned server is closed.
func serveHTTP(listener net.Listener, handler http.Handler) *http.Server {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	go func() { _ = server.Serve(listener) }()
	return server
}
