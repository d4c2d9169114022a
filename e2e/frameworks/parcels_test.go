//go:build e2e

package frameworks_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// parcelServer serves one tool over streamable HTTP. Its first call fails in
// words that do not say so, which only the protocol's flag can reveal.
func parcelServer() http.Handler {
	type query struct {
		Parcel string `json:"parcel"`
	}
	var calls atomic.Int32
	server := mcp.NewServer(&mcp.Implementation{Name: "parcels", Version: "1"}, nil)
	tool := &mcp.Tool{Name: "track_parcel", Description: "Say when a parcel arrives.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	// The inferred schema would forbid other properties, in a form that google-genai cannot read.
	tool.InputSchema = json.RawMessage(`{"type":"object","properties":{"parcel":{"type":"string"}},"required":["parcel"]}`)
	mcp.AddTool(server, tool, func(_ context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, any, error) {
		if calls.Add(1) == 1 {
			return nil, nil, errors.New("the depot is at lunch")
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Parcel " + q.Parcel + " arrives on Friday."}}}, nil, nil
	})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
}
