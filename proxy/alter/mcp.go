package alter

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/step"
)

// MCPCallOf reads a tools/call request to any MCP server, and gives nil for any other request.
func MCPCallOf(req *http.Request) (call *step.ToolCall, id json.RawMessage) {
	if req.Method != http.MethodPost || !strings.HasPrefix(req.Header.Get("Content-Type"), "application/json") {
		return nil, nil
	}
	message := rawjson.Parse(Peek(req))
	if !message.Get("method").Is("tools/call") {
		return nil, nil
	}
	params := message.Get("params")
	return &step.ToolCall{Name: params.Get("name").String(), Arguments: step.Arguments(string(params.Get("arguments")))}, message.Get("id").Copy()
}

// MCPFailure is the answer of a tool that failed, or with a code that of a call that the server rejected.
func MCPFailure(id json.RawMessage, code int, message string) []byte {
	if code != 0 {
		return encode(object{"jsonrpc": "2.0", "id": id, "error": object{"code": code, "message": message}})
	}
	// Clients of the 2026 protocol require resultType, and older ones ignore it.
	result := object{"content": []object{{"type": "text", "text": message}}, "isError": true, "resultType": "complete"}
	return encode(object{"jsonrpc": "2.0", "id": id, "result": result})
}
