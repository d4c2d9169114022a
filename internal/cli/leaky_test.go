package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/coder/websocket"
)

// Every planted secret holds one of these, and has no shape that would give it away.
const (
	plantedMark    = "Zq7Xk2Vb"
	plantedAccount = "730195846213"
)

// planted gives each place its own secret, which names the place if it leaks.
func planted(place string) string {
	return plantedMark + "9w4R" + strings.NewReplacer("-", "", "_", "").Replace(place) + "5t8J"
}

// leak is a request and its reply, with secrets where they really travel.
type leak struct {
	path   string
	header http.Header
	body   string
	status int
	reply  string
}

func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// namedSecrets is text whose secrets are known by their name or shape alone.
func namedSecrets() string {
	return fmt.Sprintf(`{"api_key": %q} Authorization: Bearer %s sk-proj-%s postgres://ann:%s@db/shop`,
		planted("named"), planted("bearer"), planted("shapedAndLongEnough"), planted("userinfo"))
}

func credentials() (header http.Header, query url.Values, all []string) {
	header, query = http.Header{}, url.Values{}
	for name := range strings.FieldsSeq(`x-api-key api-key x-goog-api-key x-amz-security-token Ocp-Apim-Subscription-Key x-portkey-api-key
		OpenAI-Organization OpenAI-Project anthropic-organization-id x-goog-user-project chatgpt-account-id`) {
		header.Set(name, planted(name))
		all = append(all, planted(name))
	}
	for name, prefix := range map[string]string{"Authorization": "Bearer ", "Helicone-Auth": "Bearer ", "cf-aig-authorization": "Bearer ", "Cookie": "sid="} {
		header.Set(name, prefix+planted(name))
		all = append(all, planted(name))
	}
	for name := range strings.FieldsSeq("key api_key api-key access_token token sig X-Amz-Signature X-Amz-Credential X-Amz-Security-Token sessionId session_id") {
		query.Set(name, planted("query"+name))
		all = append(all, planted("query"+name))
	}
	slices.Sort(all)
	return header, query, all
}

// leaks ends with a conversation in which a tool prints echoed, and the model repeats it.
func leaks(echoed string) []leak {
	header, query, all := credentials()
	quoted := strings.Join(all, " or ")
	failure := func(message string) string {
		return jsonText(object{"error": object{"message": message}, "message": message})
	}
	reply := func(message object) string {
		return jsonText(object{"choices": []any{object{"message": message, "finish_reason": "stop"}}})
	}
	chat := func(messages ...any) string { return jsonText(object{"model": "scripted", "messages": messages}) }
	question := object{"role": "user", "content": "Check the deployment. " + namedSecrets()}
	call := object{"role": "assistant", "tool_calls": []any{object{"id": "c1", "type": "function", "function": object{
		"name": "login", "arguments": jsonText(object{"password": planted("argument")}),
	}}}}
	project, arn := "projects/"+planted("vertex")+"/locations/us", "arn:aws:bedrock:us-east-1:"+plantedAccount+":inference-profile/p"
	return []leak{
		{"/v1/chat/completions?" + query.Encode(), header, chat(question), 401, failure("Incorrect key " + quoted)},
		{"/v1/messages", nil, jsonText(object{"model": "m", "messages": []any{question}, "mcp_servers": []any{
			object{"name": "desk", "authorization_token": planted("mcpServers")},
		}}), 200, `{"type":"message","content":[{"type":"text","text":"Done"}],"stop_reason":"end_turn"}`},
		{"/v1/responses", nil, jsonText(object{"model": "m", "input": "Hello", "tools": []any{object{
			"type": "mcp", "server_label": "desk", "authorization": planted("toolAuth"), "headers": object{"X-Desk": planted("toolHeader")},
		}}}), 200, `{"object":"response","status":"completed","output":[]}`},
		{"/v1/" + project + "/publishers/google/models/m:generateContent", nil, `{"contents":[{"parts":[{"text":"Hi"}]}]}`, 403, failure("Denied on " + project)},
		{"/model/m/converse", nil, `{"messages":[{"role":"user","content":[{"text":"Hey"}]}]}`, 403, failure("Denied on " + arn)},
		{"/guardrail/" + url.PathEscape(arn) + "/version/1/apply", nil, `{}`, 200, `{}`},
		{"/oauth/token?" + query.Encode(), http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
			"client_secret=" + planted("clientSecret"), 200, jsonText(object{"access_token": planted("issued")})},
		{"/mcp", http.Header{"Mcp-Session-Id": {planted("session")}, "Mcp-Param-Token": {planted("param")}},
			jsonText(object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": "whoami", "arguments": object{"token": planted("param")}}}),
			200, jsonText(object{"jsonrpc": "2.0", "id": 1, "result": object{"content": []any{object{"type": "text", "text": "in " + planted("session")}}}})},
		{"/v1/chat/completions", header, chat(question), 200, reply(call)},
		{"/v1/chat/completions", header, chat(question, call, object{"role": "tool", "tool_call_id": "c1", "content": "Error: " + quoted + " " + echoed}),
			200, reply(object{"role": "assistant", "content": "The deployment has " + echoed})},
	}
}

func serveLeaks(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			_, _, _ = socket.Read(r.Context())
			_ = socket.Write(r.Context(), websocket.MessageText, []byte(jsonText(object{"type": "error", "status": 401, "error": object{
				"message": "Bad key " + planted("socket"), "headers": object{"x-echo": planted("errorHeaders")},
			}})))
			_ = socket.Close(websocket.StatusNormalClosure, "")
		}
		return
	}
	_, _ = io.Copy(io.Discard, r.Body)
	number, _ := strconv.Atoi(r.Header.Get("X-Number"))
	answer := leaks(r.Header.Get("X-Echo"))[number]
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Set-Cookie", "sid="+planted("setCookie"))
	w.WriteHeader(answer.status)
	_, _ = io.WriteString(w, answer.reply)
}

func sendLeaks(client *http.Client, origin, echoed string) error {
	ctx := context.Background()
	socket, _, err := websocket.Dial(ctx, origin+"/v1/responses", &websocket.DialOptions{
		HTTPClient: client, Subprotocols: []string{"openai-insecure-api-key." + planted("socket")},
	})
	if err != nil {
		return err
	}
	_ = socket.Write(ctx, websocket.MessageText, []byte(`{"type":"response.create","model":"m","input":"Over a socket"}`))
	_, _, _ = socket.Read(ctx)
	_ = socket.Close(websocket.StatusNormalClosure, "")

	for number, l := range leaks(echoed) {
		request, _ := http.NewRequest(http.MethodPost, origin+l.path, strings.NewReader(l.body))
		request.Header = http.Header{"Content-Type": {"application/json"}, "X-Number": {strconv.Itoa(number)}, "X-Echo": {echoed}}
		maps.Copy(request.Header, l.header)
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		if body, _ := io.ReadAll(response.Body); string(body) != l.reply {
			return fmt.Errorf("reply %d was altered: %s", number, body)
		}
	}
	return nil
}

// leakyAgent also repeats its last argument and a variable, which no request carries as a credential.
func leakyAgent(args []string) int {
	echoed := args[len(args)-1] + " and " + os.Getenv("SHOP_API_KEY")
	if err := sendLeaks(agentClient(os.Getenv("HTTPS_PROXY"), os.Getenv("SSL_CERT_FILE")), os.Getenv("LEAKY_URL"), echoed); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	if os.Getenv("WIRESCORE_TASK") != "" {
		fmt.Println("The deployment has", echoed)
		fmt.Fprintln(os.Stderr, "debug:", echoed, namedSecrets())
	}
	return 0
}

func leakyHAR() string {
	var entries []object
	for _, l := range leaks("nothing") {
		var headers []object
		for _, name := range slices.Sorted(maps.Keys(l.header)) {
			headers = append(headers, object{"name": name, "value": l.header.Get(name)})
		}
		entries = append(entries, object{
			"startedDateTime": fmt.Sprintf("2026-01-05T00:00:%02dZ", len(entries)), "time": 500,
			"request":  object{"method": "POST", "url": "https://ann:" + planted("harUser") + "@model.test" + l.path, "headers": headers, "postData": object{"text": l.body}},
			"response": object{"status": l.status, "content": object{"mimeType": "application/json", "text": l.reply}},
		})
	}
	return jsonText(object{"log": object{"entries": entries}})
}

func leakyTranscript() string {
	return jsonText(object{"messages": []any{
		object{"role": "system", "content": namedSecrets()}, object{"role": "user", "content": namedSecrets()}, object{"role": "assistant", "content": namedSecrets()},
	}})
}

func leakyTrace() string {
	var attributes []object
	for key, value := range map[string]string{
		"gen_ai.operation.name": "chat", "gen_ai.request.model": "m", "url.full": "https://model.test/chat?key=" + planted("spanURL"),
		"http.request.header.authorization": "Bearer " + planted("spanHeader"),
		"gen_ai.input.messages":             jsonText([]any{object{"role": "user", "parts": []any{object{"type": "text", "content": namedSecrets()}}}}),
	} {
		attributes = append(attributes, object{"key": key, "value": object{"stringValue": value}})
	}
	return jsonText(object{"resourceSpans": []any{object{"scopeSpans": []any{object{"spans": []any{object{
		"traceId": strings.Repeat("ab", 16), "spanId": strings.Repeat("cd", 8), "name": "chat", "attributes": attributes,
		"startTimeUnixNano": "1767571200000000000", "endTimeUnixNano": "1767571201000000000", "status": object{"code": 2, "message": namedSecrets()},
	}}}}}}})
}
