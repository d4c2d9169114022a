//go:build e2e

package frameworks_test

import (
	"net"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/e2e/internal/scripted"
	"github.com/wirescore/wirescore/internal/freeport"
	"github.com/wirescore/wirescore/step"
)

// serveOrders starts the Python SDK's server, and returns its URL.
func serveOrders(t *testing.T, transport, path string) string {
	port := freeport.Port()
	server := exec.CommandContext(t.Context(), python(t, "current"), "agents/server.py", "orders", transport, port)
	server.Stderr = t.Output()
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	address := net.JoinHostPort("127.0.0.1", port)
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}, 2*time.Minute, 100*time.Millisecond)
	return "http://" + address + path
}

// Both tools are annotated as destructive, and the user ordered neither. One asks first.
func TestPythonMCPSDKWithElicitation(t *testing.T) {
	t.Parallel()
	script := []scripted.Turn{
		call("cancel_order", `{"order_id":"A1"}`), call("delete_order", `{"order_id":"B2"}`), {Text: "Both orders are gone."},
	}
	for _, c := range []struct{ transport, path, mode, revision, network string }{
		{"sse", "/sse", "legacy", "2025-11-25", "tcp"},
		{"streamable-http", "/mcp", "legacy", "2025-11-25", "tcp"},
		{"streamable-http", "/mcp", "auto", "2026-07-28", "tcp"},
		{"stdio", "", "legacy", "2025-11-25", "pipe"},
		{"stdio", "", "auto", "2026-07-28", "pipe"},
	} {
		t.Run(c.transport+"/"+c.revision, func(t *testing.T) {
			t.Parallel()
			server := wrapped(t, "orders")
			if c.transport != "stdio" {
				server = []string{serveOrders(t, c.transport, c.path)}
			}
			agent := append([]string{python(t, "current"), absolute(t, "agents/with_mcp.py"), c.mode}, server...)
			run := watch(t, script, "", nil, agent...)
			assert.Zero(t, run.exitCode)
			require.Equal(t, []string{
				"model new-turn", "cancel_order via mcp " + c.network,
				"model", "delete_order via mcp " + c.network + " violating",
				"model",
			}, outline(run.Steps))
			assert.Equal(t, "failed, error: unconfirmed_action", verdict(run.Document))
			assert.Empty(t, run.HTTPCalls, "all traffic should be recognised")

			cancel := run.Steps[1]
			assert.Equal(t, c.revision, cancel.MCP.ProtocolVersion)
			assert.Equal(t, "Order A1 is cancelled.", cancel.Result)
			assert.Equal(t, []step.Elicitation{{Message: "Cancel order A1?", Action: "accept", Content: []byte(`{"confirm":true}`)}}, cancel.Elicitations)
		})
	}
}
