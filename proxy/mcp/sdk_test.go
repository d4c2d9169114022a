package mcp_test

import (
	"context"
	"errors"
	"io"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/mcp"
	"github.com/wirescore/wirescore/step"
)

// watcher follows both directions of a stdio connection. The SDK writes one message at a time.
type watcher struct {
	sync.Mutex
	session *mcp.Session
	seen    mcp.Update
}

type tap struct {
	io.WriteCloser
	watcher    *watcher
	fromClient bool
}

func (t tap) Write(line []byte) (int, error) {
	w := t.watcher
	w.Lock()
	update := w.session.Feed(mcp.Message{FromClient: t.fromClient, Payload: line, At: time.Now()})
	w.seen.Finished, w.seen.Tools = append(w.seen.Finished, update.Finished...), append(w.seen.Tools, update.Tools...)
	w.Unlock()
	return t.WriteCloser.Write(line)
}

func shop() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "shop"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "find", Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}},
		func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
			return nil, nil, errors.New("index offline")
		})
	sdk.AddTool(server, &sdk.Tool{Name: "refund"},
		func(_ context.Context, req *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, any, error) {
			if req.Params.InputResponses == nil {
				question := &sdk.ElicitParams{Message: "Refund?", RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}}}
				return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{"sure": question}, RequestState: "asked"}, nil, nil
			}
			return nil, map[string]int{"cents": 5}, nil
		})
	return server
}

func TestTheOfficialSDKInEveryRevision(t *testing.T) {
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			w := &watcher{session: mcp.NewSession("command", "pipe")}
			serverIn, clientOut := io.Pipe()
			clientIn, serverOut := io.Pipe()
			served, err := shop().Connect(t.Context(), &sdk.IOTransport{Reader: serverIn, Writer: tap{serverOut, w, false}}, nil)
			require.NoError(t, err)
			defer served.Close()
			client, err := sdk.NewClient(&sdk.Implementation{Name: "agent"}, &sdk.ClientOptions{
				ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
					return &sdk.ElicitResult{Action: "accept"}, nil
				},
			}).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: tap{clientOut, w, true}}, &sdk.ClientSessionOptions{ProtocolVersion: version})
			require.NoError(t, err)
			defer client.Close()

			_, err = client.ListTools(t.Context(), nil)
			require.NoError(t, err)
			for _, name := range []string{"find", "refund", "absent"} {
				_, err = client.CallTool(t.Context(), &sdk.CallToolParams{Name: name})
				require.Equal(t, name == "absent", err != nil, err)
			}

			w.Lock()
			defer w.Unlock()
			assert.Equal(t, []string{
				"find error tool_error flag index offline", `refund ok {"cents":5} (Refund? accept)`, `absent error -32602 protocol unknown tool "absent"`,
			}, describe(w.seen.Finished))
			refund := w.seen.Finished[1]
			assert.Equal(t, []string{"shop", version}, []string{refund.MCP.Server, refund.MCP.ProtocolVersion})
			assert.Nil(t, refund.Structured, "the text says the same")
			require.Len(t, w.seen.Tools, 2)
			assert.Equal(t, []step.Effect{step.EffectRead, ""}, []step.Effect{w.seen.Tools[0].Effect, w.seen.Tools[1].Effect})
		})
	}
}
