package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/judge"
	"github.com/wirescore/wirescore/internal/web"
)

type serveOptions struct {
	listenOptions
	http, otlp, config string
}

func (a *app) serveCommand() *cobra.Command {
	var o serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Score long-lived agents: proxy, Collector, store, metrics and web page",
		Long: `Run the proxy, the Collector and the store until SIGTERM, which scores what is open.
'wirescore env' prints the variables that send an agent through it.`,
		Example: `  wirescore serve --tasks tasks/
  wirescore serve --otlp 127.0.0.1:4318
  wirescore serve --config collector.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serve(cmd, &o) },
	}
	o.addFlags(cmd)
	a.addGuardFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.http, "http", defaultHTTPAddress, "`address` of /metrics, /healthz and the web page")
	flags.StringVar(&o.otlp, "otlp", "", "take spans over OTLP/HTTP at `address`")
	flags.StringVar(&o.config, "config", "", "Collector YAML `file` to use in place of the built-in pipeline")
	a.addTasksFlag(cmd)
	a.addRuleFlags(cmd)
	a.addJudgeFlags(cmd)
	return cmd
}

func (a *app) serve(cmd *cobra.Command, o *serveOptions) error {
	ctx, stop := untilSignal(cmd.Context())
	defer stop()
	tap, err := a.tapOptions(cmd, &o.listenOptions)
	if err != nil {
		return err
	}
	listener, err := listenHTTP(o.http)
	if err != nil {
		return err
	}
	defer listener.Close()

	registry := newRegistry()
	options := engine.Options{TapOptions: tap, CollectorConfig: o.config, OTLP: o.otlp, Registry: registry, Version: buildVersion()}
	j, err := a.openJudging(cmd, tap.Settings, judgingOptions{Options: judge.Options{Registry: registry}, proxy: o.proxy})
	if err != nil {
		return err
	}
	if j != nil {
		defer j.close()
		sampler := j.NewSampler(tap.Settings.Files(), tap.Logger)
		defer sampler.Start(ctx)()
		options.OnRun = sampler.Offer
	}
	eng, err := engine.Start(cmd.Context(), options)
	if err != nil {
		return err
	}
	routes := operatorRoutes(registry)
	routes.Handle("/", web.Handler(web.Options{Store: eng.Store, Token: tap.Token}))
	defer serveHTTP(listener, routes).Close()
	tap.Logger.Info("serving", "proxy", eng.Address(), "page", "http://"+listener.Addr().String(), "ca", eng.CA.Path())

	err = eng.Wait(ctx)
	tap.Logger.Info("stopping: streams may finish, then open runs are scored")
	return errors.Join(err, eng.Shutdown(o.drain))
}
