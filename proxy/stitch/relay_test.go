package stitch_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/ca"
	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/step"
)

type ticket struct {
	ID string `json:"id"`
}

// desk serves a model that asks for one ticket, and an MCP server on both HTTP transports.
func desk() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "desk"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "getTicket", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}},
		func(_ context.Context, _ *mcp.CallToolRequest, in ticket) (*mcp.CallToolResult, any, error) {
			return nil, nil, errors.New("no ticket " + in.ID)
		})
	serve := func(*http.Request) *mcp.Server { return server }
	mux := http.NewServeMux()
	mux.Handle("/mcp", mcp.NewStreamableHTTPHandler(serve, nil))
	mux.Handle("/sse", mcp.NewSSEHandler(serve, nil))
	mux.HandleFunc("/{id}/chat/completions", func(w http.ResponseWriter, req *http.Request) {
		reply := askFor(req.PathValue("id"))
		if body, _ := io.ReadAll(req.Body); bytes.Contains(body, []byte("tool_call_id")) {
			reply = says("There is none.")
		}
		_, _ = w.Write(encode(chatReply(reply)))
	})
	return mux
}

func askFor(id string) object { return calls("c", "desk_getTicket", string(encode(ticket{id}))) }

func deskAgent(ctx context.Context, client *http.Client, base, id string, transport mcp.Transport) error {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	chat := func(messages ...object) error {
		req, _ := http.NewRequestWithContext(ctx, http.MethodPost, base+"/"+id+"/chat/completions", bytes.NewReader(encode(chatRequest(messages...))))
		reply, err := client.Do(req)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, reply.Body)
		return errors.Join(err, reply.Body.Close())
	}
	_, listed := session.ListTools(ctx, nil)
	asked := chat(user(id))
	_, called := session.CallTool(ctx, &mcp.CallToolParams{Name: "getTicket", Arguments: ticket{id}})
	return errors.Join(listed, asked, called, chat(user(id), askFor(id), result("c", "none")), session.Close())
}

func TestConcurrentAgentsWithTheOfficialSDKThroughTheRelay(t *testing.T) {
	upstream := httptest.NewServer(desk())
	defer upstream.Close()
	r := rigWith(t, stitch.Options{Content: true})
	authority, err := ca.Open(t.TempDir())
	require.NoError(t, err)
	relay, err := proxy.New(proxy.Options{Config: proxy.Config{Upstream: "direct"}, CA: authority, Observer: r.Tracer})
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { _ = relay.Serve(listener) }()
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(mustParse("http://" + listener.Addr().String()))}}

	const agents = 8
	var group sync.WaitGroup
	for i := range agents {
		var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: upstream.URL + "/mcp", HTTPClient: client}
		if i%2 == 1 {
			transport = &mcp.SSEClientTransport{Endpoint: upstream.URL + "/sse", HTTPClient: client}
		}
		group.Go(func() { assert.NoError(t, deskAgent(t.Context(), client, upstream.URL, fmt.Sprint("T", i), transport)) })
	}
	group.Wait()
	client.CloseIdleConnections()
	require.NoError(t, relay.Shutdown(t.Context()))

	runs := r.runs()
	require.Len(t, runs, agents)
	for _, run := range runs {
		require.Len(t, run.Steps, 4)
		observed := run.Steps[2]
		assert.Equal(t, "no ticket "+run.Steps[0].Input[0].Text, observed.Result)
		assert.Equal(t, step.FailedByFlag, observed.FailedBy)
		assert.Equal(t, "desk", observed.MCP.Server)
		require.Len(t, run.Tools, 1)
		assert.Equal(t, step.EffectRead, run.Tools[0].Effect)
	}
}
