package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/export"
)

type proxyOptions struct {
	listenOptions
	http      string
	content   bool
	bufferMiB int
}

func (a *app) proxyCommand() *cobra.Command {
	var o proxyOptions
	cmd := &cobra.Command{
		Use:   "proxy",
		Short: "Run the proxy alone, and send its spans to a Collector",
		Long: `Run the proxy alone. The standard OTEL_* variables say where its spans go; the
default is OTLP/HTTP to localhost:4318. Prompts and results leave only with --content.`,
		Example: `  OTEL_EXPORTER_OTLP_ENDPOINT=http://collector:4318 wirescore proxy
  wirescore proxy --content --http 127.0.0.1:9464`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.proxy(cmd, &o) },
	}
	o.addFlags(cmd)
	a.addGuardFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.http, "http", "", "serve /metrics and /healthz at `address`")
	flags.BoolVar(&o.content, "content", false, "export prompts and results, with secrets redacted")
	flags.IntVar(&o.bufferMiB, "buffer", 128, "`MiB` of spans to hold while the Collector is away")
	return cmd
}

func (a *app) proxy(cmd *cobra.Command, o *proxyOptions) error {
	if o.bufferMiB <= 0 {
		return fmt.Errorf("--buffer is %d; give at least 1", o.bufferMiB)
	}
	ctx, stop := untilSignal(cmd.Context())
	defer stop()
	options, err := a.tapOptions(cmd, &o.listenOptions)
	if err != nil {
		return err
	}
	queue, err := export.FromEnvironment(cmd.Context(), o.bufferMiB<<20, options.Logger)
	if err != nil {
		return err
	}
	tap, err := engine.NewTap(options)
	if err != nil {
		return err
	}
	if err := tap.Start(queue, o.content); err != nil {
		return err
	}
	if o.http != "" {
		listener, err := listenHTTP(o.http)
		if err != nil {
			return err
		}
		registry := newRegistry()
		registry.MustRegister(tap.Metrics(queue))
		defer serveHTTP(listener, operatorRoutes(registry)).Close()
	}
	options.Logger.Info("serving", "proxy", tap.Address(), "ca", tap.CA.Path(), "content", o.content)

	select {
	case <-ctx.Done():
	case err = <-tap.Failed():
	}
	if tap.Shutdown(o.drain) != nil {
		err = errors.Join(err, fmt.Errorf("the Collector did not take the last spans; %d were dropped in all", queue.Stats().Dropped))
	}
	return err
}
