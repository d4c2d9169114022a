package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/ca"
)

func (a *app) envCommand() *cobra.Command {
	var access proxy.Access
	var format, baseURL, bundle string
	cmd := &cobra.Command{
		Use:   "env",
		Short: "Print the variables that send an agent through 'serve' or 'proxy'",
		Example: `  eval "$(wirescore env --agent support-bot)"
  wirescore env --agent support-bot --format dotenv > agent.env
  wirescore env --agent support-bot --base-url https://api.openai.com/v1`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			access.Token = os.Getenv(tokenVariable)
			if baseURL != "" {
				through, err := access.BaseURL(baseURL)
				if err == nil {
					fmt.Fprintln(cmd.OutOrStdout(), through)
				}
				return err
			}
			return a.printEnvironment(cmd, access, format, bundle)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&access.Identity.Agent, "agent", "", "the agent's `name` in runs and metrics")
	flags.StringVar(&access.Identity.AgentVersion, "agent-version", "", "the agent's `version`, for 'compare'")
	flags.StringVar(&access.Identity.Task, "task", "", "`id` of the task to score its runs against")
	flags.StringVar(&access.Address, "proxy", defaultProxyAddress, "the proxy's `address`")
	flags.StringVar(&format, "format", "sh", "sh, fish, powershell, or dotenv for a container's env file")
	flags.StringVar(&bundle, "bundle", "", "write the certificates to trust to `file`, for an agent that cannot read the data folder")
	flags.StringVar(&baseURL, "base-url", "", "print what replaces this API `URL` in a client that ignores proxies")
	return cmd
}

func (a *app) printEnvironment(cmd *cobra.Command, access proxy.Access, format, bundle string) error {
	assignment, known := assignments[format]
	if !known {
		return fmt.Errorf("unknown format %q; use sh, fish, powershell or dotenv", format)
	}
	config, err := a.settings()
	if err != nil {
		return err
	}
	authority, err := ca.Open(config.DataDir)
	if err != nil {
		return err
	}
	pairs, err := proxy.Environment(authority, access)
	if err == nil && bundle != "" {
		err = relocateBundle(authority, pairs, bundle)
	}
	if err != nil {
		return err
	}
	for _, pair := range pairs {
		// This machine's PATH would break a container.
		if name, value, _ := strings.Cut(pair, "="); name != "PATH" || format != "dotenv" {
			fmt.Fprintln(cmd.OutOrStdout(), assignment(name, value))
		}
	}
	return nil
}

// relocateBundle copies the CA bundle to path, and points the pairs that name it there.
func relocateBundle(authority *ca.Authority, pairs []string, path string) error {
	original, err := authority.Bundle()
	if err != nil {
		return err
	}
	certificates, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	for i, pair := range pairs {
		if name, value, _ := strings.Cut(pair, "="); value == original {
			pairs[i] = name + "=" + path
		}
	}
	return os.WriteFile(path, certificates, 0o644)
}

var assignments = map[string]func(name, value string) string{
	"sh": func(name, value string) string {
		return "export " + name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	},
	"fish": func(name, value string) string {
		return "set -gx " + name + " '" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(value) + "'"
	},
	"powershell": func(name, value string) string {
		return "$env:" + name + " = '" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(value) + "'"
	},
	"dotenv": func(name, value string) string { return name + "=" + value },
}
