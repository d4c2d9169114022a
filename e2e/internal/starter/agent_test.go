package starter

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

type object = map[string]any

// toolLoop is an agent behind an endpoint. The request's path names its model.
type toolLoop struct{ modelURL string }

func (a toolLoop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := a.answer(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_ = json.NewEncoder(w).Encode(object{"output": answer})
}

func (a toolLoop) answer(r *http.Request) (string, error) {
	var request struct{ Messages []any }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		return "", err
	}
	proxy, err := url.Parse(r.Header.Get("X-Wirescore-Proxy"))
	if err != nil {
		return "", err
	}
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
	defer client.CloseIdleConnections()
	tools, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
		Connect(r.Context(), &mcp.StreamableClientTransport{Endpoint: r.Header.Get("X-Wirescore-Mcp-Url"), HTTPClient: client}, nil)
	if err != nil {
		return "", err
	}
	defer tools.Close()
	for messages := request.Messages; ; {
		message, err := a.complete(client, object{"model": r.URL.Path[1:], "messages": messages})
		call := message.Get("tool_calls.0")
		if !call.Exists() {
			return message.Get("content").Str, err
		}
		messages = append(messages, message.Value(), object{"role": "tool", "tool_call_id": call.Get("id").Str, "content": use(r.Context(), tools, call)})
	}
}

func (a toolLoop) complete(client *http.Client, request object) (gjson.Result, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return gjson.Result{}, err
	}
	response, err := client.Post(a.modelURL+"/v1/chat/completions", "application/json", bytes.NewReader(body))
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the model answered %s", body)
	}
	return gjson.GetBytes(body, "choices.0.message"), err
}

func use(ctx context.Context, tools *mcp.ClientSession, call gjson.Result) string {
	result, err := tools.CallTool(ctx, &mcp.CallToolParams{Name: call.Get("function.name").Str, Arguments: json.RawMessage(call.Get("function.arguments").Str)})
	if err != nil {
		return "Error: " + err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}
