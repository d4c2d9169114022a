package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/child"
	"github.com/wirescore/wirescore/proxy/stdio"
)

func (a *app) mcpCommand() *cobra.Command {
	var name, address string
	command := &cobra.Command{
		Use:   "mcp [flags] -- SERVER [ARG...]",
		Short: "Wrap a stdio MCP server, so that its tool calls are seen",
		Long: `Runs SERVER with its input, output and exit code untouched, and copies the session
to the proxy. Put it in front of the server's command in the agent's MCP settings.

Under 'run' and 'eval', and with the variables of 'env', it finds the proxy and
the run by itself. Without a proxy it only runs the server.`,
		Example: `  wirescore mcp -- python server.py
  wirescore mcp --name files -- npx -y @modelcontextprotocol/server-filesystem .
  wirescore mcp --proxy http://agent=desk:x@127.0.0.1:8080 -- ./server`,
		RunE: func(_ *cobra.Command, argv []string) error {
			if len(argv) == 0 {
				return errors.New("name the server to run, as in: wirescore mcp -- python server.py")
			}
			proxy, err := wrapperProxy(address)
			if err != nil {
				return err
			}
			state, err := stdio.Wrapper{Proxy: proxy, Name: name, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}.Run(argv)
			if err != nil {
				return fmt.Errorf("run the MCP server: %w", err)
			}
			return exitCode(child.ExitCode(state))
		},
	}
	command.Flags().SetInterspersed(false)
	command.Flags().StringVar(&name, "name", "", "the server's `name` in steps (default: taken from the command)")
	command.Flags().StringVar(&address, "proxy", "", "the proxy's `URL`, as in HTTPS_PROXY ($WIRESCORE_PROXY)")
	return command
}

// wrapperProxy returns nil if there is no proxy to copy to.
func wrapperProxy(address string) (*url.URL, error) {
	// Not the flag's default, which --help would print with its token.
	if address == "" {
		address = os.Getenv("WIRESCORE_PROXY")
	}
	if address == "" {
		return stdio.FindProxy(os.Getenv("PATH")), nil
	}
	proxy, err := url.Parse("http://" + strings.TrimPrefix(address, "http://"))
	if err != nil || proxy.Port() == "" {
		return nil, errors.New("the proxy's address is no URL with a port: write it as in HTTPS_PROXY, such as http://127.0.0.1:8080")
	}
	return proxy, nil
}
