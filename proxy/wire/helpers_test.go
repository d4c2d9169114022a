package wire_test

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/smithy-go/eventstream"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

const (
	chatURL      = "https://api.openai.com/v1/chat/completions"
	responsesURL = "https://api.openai.com/v1/responses"
	anthropicURL = "https://api.anthropic.com/v1/messages?beta=true"
	geminiURL    = "https://generativelanguage.googleapis.com/v1beta/models/gemini-2.5-pro:streamGenerateContent"
	vertexURL    = "https://aiplatform.googleapis.com/v1/projects/p/locations/global/publishers/google/models/gemini-3:generateContent"
	converseURL  = "https://bedrock-runtime.us-east-1.amazonaws.com/model/nova/converse-stream"
	invokeURL    = "https://bedrock-runtime.us-east-1.amazonaws.com/model/any/invoke"
	ollamaURL    = "http://localhost:11434/api/chat"
)

var allURLs = []string{chatURL, responsesURL, anthropicURL, geminiURL, vertexURL, converseURL, invokeURL, ollamaURL}

func endpoint(t testing.TB, address string) wire.Endpoint {
	t.Helper()
	u, err := url.Parse(address)
	require.NoError(t, err)
	e, ok := wire.Recognise(http.MethodPost, u)
	require.True(t, ok, address)
	return e
}

func sse(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

func delta(fields string) string {
	return `{"id":"c1","object":"chat.completion.chunk","model":"m","choices":[{"index":0,"delta":{` + fields + `}}]}`
}

// frames encodes pairs of name and payload as an AWS event stream.
func frames(pairs ...string) string {
	var out bytes.Buffer
	for i := 0; i < len(pairs); i += 2 {
		kind, name, payload := "event", pairs[i], pairs[i+1]
		if strings.HasSuffix(name, "Exception") {
			kind = "exception"
		} else if name == "chunk" {
			payload = `{"bytes":"` + base64.StdEncoding.EncodeToString([]byte(payload)) + `","p":"abc"}`
		}
		frame := eventstream.Message{Payload: []byte(payload)}
		frame.Headers.Set(":"+kind+"-type", eventstream.StringValue(name))
		frame.Headers.Set(":content-type", eventstream.StringValue("application/json"))
		frame.Headers.Set(":message-type", eventstream.StringValue(kind))
		if err := eventstream.NewEncoder().Encode(&out, frame); err != nil {
			panic(err)
		}
	}
	return out.String()
}

func call(id, name, arguments string) step.ToolCall {
	return step.ToolCall{ID: id, Name: name, Arguments: []byte(arguments)}
}
