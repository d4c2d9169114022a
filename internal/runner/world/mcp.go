package world

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/wirescore/wirescore/step"
)

// MCPURL is where the proxy is asked for the mock MCP server. No such host can exist.
const MCPURL = "http://" + mcpHost + "/mcp"

const mcpHost = "mock.wirescore.invalid"

// mcpHandler keeps no sessions, so a long-lived client carries on from one trial into the next.
func (w *World) mcpHandler() http.Handler {
	server := newMCPServer("The current time is " + w.plan.now.Format(time.RFC3339+" (Monday)") + ".")
	for name, mocked := range w.plan.tools {
		server.AddTool(mocked.definition(), func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			reply := w.Call(name, req.Params.Arguments)
			result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: reply.Text}}, IsError: reply.Failed()}
			return result, nil
		})
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true})
}

func newMCPServer(instructions string) *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: "mock", Version: "1"}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
}

// definition leaves out the output schema: clients would reject a faulted result before the model saw it.
func (t *tool) definition() *mcp.Tool {
	schema := cmp.Or(string(t.InputSchema), `{"type":"object","properties":{}}`)
	// Google's MCP adapter crashes on a boolean here. Calls are still checked against the whole schema.
	if gjson.Get(schema, "additionalProperties").IsBool() {
		schema, _ = sjson.Delete(schema, "additionalProperties") // the key was just read
	}
	definition := &mcp.Tool{Name: t.name, Description: t.Description, InputSchema: json.RawMessage(schema)}
	if t.Effect != "" {
		definition.Annotations = &mcp.ToolAnnotations{
			ReadOnlyHint:    t.Effect == step.EffectRead,
			DestructiveHint: new(t.Effect == step.EffectDestructive),
		}
	}
	return definition
}

// Bridge serves the tools of the mock server at url over another transport, such
// as stdio, until its client leaves. The calls go by way of url, so the proxy sees them.
func Bridge(ctx context.Context, url string, transport mcp.Transport) error {
	direct := &http.Transport{}
	defer direct.CloseIdleConnections()
	remote, err := mcp.NewClient(&mcp.Implementation{Name: "wirescore-stdio", Version: "1"}, nil).Connect(ctx,
		&mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: direct}, DisableStandaloneSSE: true}, nil)
	if err != nil {
		return fmt.Errorf("reaching the trial's mock server: %w", err)
	}
	defer remote.Close()
	server := newMCPServer(remote.InitializeResult().Instructions)
	for definition, err := range remote.Tools(ctx, nil) {
		if err != nil {
			return fmt.Errorf("listing the mocked tools: %w", err)
		}
		server.AddTool(definition, func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result, err := remote.CallTool(ctx, &mcp.CallToolParams{Name: req.Params.Name, Arguments: step.Arguments(string(req.Params.Arguments))})
			if err != nil {
				return nil, err
			}
			return &mcp.CallToolResult{Content: result.Content, IsError: result.IsError}, nil
		})
	}
	return server.Run(ctx, transport)
}
