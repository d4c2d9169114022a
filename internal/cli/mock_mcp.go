package cli

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/runner/world"
)

const mockMCPCommandName = "mock-mcp"

// mockMCPCommand is what WIRESCORE_MCP_COMMAND runs. Nobody needs to type it.
func mockMCPCommand() *cobra.Command {
	return &cobra.Command{
		Use:    mockMCPCommandName + " URL",
		Short:  "Serve a trial's mocked tools over stdio",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return world.Bridge(cmd.Context(), args[0], &mcp.StdioTransport{})
		},
	}
}
