package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/web"
	"github.com/wirescore/wirescore/store"
)

// defaultUIAddress differs from that of 'serve', so that neither keeps the other from starting.
const defaultUIAddress = "127.0.0.1:7880"

func (a *app) uiCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Browse runs, failures, evaluations and reviews in a web page",
		Long: `Serve the web page and its JSON API over the store, until interrupted. Runs that
other wirescore commands store meanwhile appear as they are scored.`,
		Example: `  wirescore ui
  WIRESCORE_TOKEN=secret wirescore ui --http 0.0.0.0:7880`,
		Args: cobra.NoArgs,
		RunE: a.withStore(func(cmd *cobra.Command, _ []string, db *store.Store) error {
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			listener, err := listenHTTP(address)
			if err != nil {
				return err
			}
			defer serveHTTP(listener, web.Handler(web.Options{Store: db, Token: os.Getenv(tokenVariable)})).Close()
			fmt.Fprintf(cmd.OutOrStdout(), "Open http://%s in a browser. Ctrl-C stops the page.\n", listener.Addr())
			<-ctx.Done()
			return nil
		}),
	}
	cmd.Flags().StringVar(&address, "http", defaultUIAddress, "the page's `address`; beyond loopback, set $"+tokenVariable)
	return cmd
}
