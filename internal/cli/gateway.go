package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/collector"
)

func gatewayCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "gateway FILE",
		Short: "Run the Collector alone, to pass spans from proxies on to Kafka",
		Long: `Run a file of Collector YAML with no proxy, CA or store, until SIGTERM.
To score as well, use 'wirescore serve --config'.`,
		Example: `  KAFKA_BROKER=kafka:9092 wirescore gateway configs/kafka-gateway.yaml`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return gateway(cmd, args[0], address) },
	}
	cmd.Flags().StringVar(&address, "http", "", "serve /metrics and /healthz at `address`")
	return cmd
}

func gateway(cmd *cobra.Command, file, address string) error {
	ctx, stop := untilSignal(cmd.Context())
	defer stop()
	logger, registry := newLogger(cmd, slog.LevelInfo), newRegistry()
	service, err := collector.Start(cmd.Context(), collector.Options{
		ConfigFile: file, NoProxy: true, Token: os.Getenv(tokenVariable), Registry: registry, Logger: logger, Version: buildVersion(),
	})
	if err != nil {
		return err
	}
	shutdown := func() error {
		ctx, cancel := context.WithTimeout(cmd.Context(), 30*time.Second)
		defer cancel()
		return service.Shutdown(ctx)
	}
	if address != "" {
		listener, err := listenHTTP(address)
		if err != nil {
			return errors.Join(err, shutdown())
		}
		defer serveHTTP(listener, operatorRoutes(registry)).Close()
	}
	logger.Info("serving", "config", file)

	select {
	case <-ctx.Done():
	case err = <-service.Failed():
	}
	return errors.Join(err, shutdown())
}
