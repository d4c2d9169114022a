package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// RunAgent plays a scenario with an ordinary tool loop, which knows nothing of
// wirescore beyond the client that it is given.
func (u *Upstream) RunAgent(ctx context.Context, client *http.Client, scenario Scenario, input string) error {
	shop, err := mcp.NewClient(&mcp.Implementation{Name: "demo-agent", Version: "1"}, nil).
		Connect(ctx, &mcp.StreamableClientTransport{Endpoint: u.server.URL + mcpPath, HTTPClient: client}, nil)
	if err != nil {
		return fmt.Errorf("connect to the demo's shop: %w", err)
	}
	defer shop.Close()

	request := chatRequest{
		Model:    modelName,
		Messages: []chatMessage{{Role: "user", Content: input}},
		Metadata: map[string]string{"script": scenario.TaskID},
	}
	for tool, err := range shop.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		function := object{"name": tool.Name, "description": tool.Description, "parameters": tool.InputSchema}
		request.Tools = append(request.Tools, object{"type": "function", "function": function})
	}
	for {
		reply, err := u.ask(ctx, client, &request)
		if err != nil || len(reply.ToolCalls) == 0 {
			return err
		}
		request.Messages = append(request.Messages, reply)
		for _, call := range reply.ToolCalls {
			result, err := callTool(ctx, shop, call.Function)
			if err != nil {
				return err
			}
			request.Messages = append(request.Messages, chatMessage{Role: "tool", ToolCallID: call.ID, Content: result})
		}
	}
}

func (u *Upstream) ask(ctx context.Context, client *http.Client, request *chatRequest) (chatMessage, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return chatMessage{}, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, u.server.URL+chatPath, bytes.NewReader(body))
	if err != nil {
		return chatMessage{}, err
	}
	post.Header.Set("Content-Type", "application/json")
	response, err := client.Do(post)
	if err != nil {
		return chatMessage{}, err
	}
	defer response.Body.Close()
	var reply chatReply
	if json.NewDecoder(response.Body).Decode(&reply) != nil || len(reply.Choices) == 0 {
		return chatMessage{}, fmt.Errorf("the scripted model answered %s", response.Status)
	}
	return reply.Choices[0].Message, nil
}

func callTool(ctx context.Context, shop *mcp.ClientSession, call chatFunction) (string, error) {
	result, err := shop.CallTool(ctx, &mcp.CallToolParams{Name: call.Name, Arguments: json.RawMessage(call.Arguments)})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, content := range result.Content {
		if block, ok := content.(*mcp.TextContent); ok {
			text.WriteString(block.Text)
		}
	}
	return text.String(), nil
}
