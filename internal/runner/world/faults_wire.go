package world

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// delayed holds the reply back, for as long as the client waits.
func (f *fault) delayed(next http.RoundTripper) http.RoundTripper {
	if f.Delay == 0 {
		return next
	}
	return alter.RoundTrip(func(req *http.Request) (*http.Response, error) {
		resp, err := next.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		select {
		case <-time.After(f.Delay):
			return resp, nil
		case <-req.Context().Done():
			_ = resp.Body.Close()
			return nil, req.Context().Err()
		}
	})
}

// onHTTP makes a model call, a routed tool call or any other request go wrong.
func (f *fault) onHTTP(isTool bool, next http.RoundTripper) http.RoundTripper {
	if f.fails() {
		status, message := f.failure()
		return f.answering(status, alter.ErrorBody(status, message), next)
	}
	return f.altering(next, func(resp *http.Response, body []byte) {
		if f.Kind == task.FaultCut && !isTool {
			resp.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body[:len(body)/2]), brokenOff{}))
			return
		}
		damaged := f.damage(string(body))
		if f.Kind == task.FaultMalformed && isEventStream(resp) {
			damaged = "data: " + damaged + "\n\n" // clients skip a line that is no event
		}
		alter.SetBody(resp, []byte(damaged))
	})
}

// brokenOff is the end of a reply whose connection was lost.
type brokenOff struct{}

func (brokenOff) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

// onMCP keeps the protocol intact, so that it is the agent that meets the fault and not its MCP library.
func (f *fault) onMCP(id json.RawMessage, next http.RoundTripper) http.RoundTripper {
	if f.fails() {
		_, message := f.failure()
		return f.answering(http.StatusOK, alter.MCPFailure(id, f.Code, message), next)
	}
	return f.altering(next, func(resp *http.Response, body []byte) {
		if !isEventStream(resp) {
			alter.SetBody(resp, f.damageMCP(body))
			return
		}
		var stream []byte
		for line := range bytes.Lines(body) {
			if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
				line = append(append([]byte("data: "), f.damageMCP(bytes.TrimSpace(data))...), '\n')
			}
			stream = append(stream, line...)
		}
		alter.SetBody(resp, stream)
	})
}

// damageMCP changes a JSON-RPC message if it is a tool's result.
func (f *fault) damageMCP(message []byte) []byte {
	content := gjson.GetBytes(message, "result.content")
	if !content.Exists() {
		return message
	}
	var texts []string
	for _, block := range content.Get("#.text").Array() {
		texts = append(texts, block.Str)
	}
	// The paths lead into an object that was just read, so no edit can fail.
	message, _ = sjson.SetRawBytes(message, "result.content", encode(textContent(f.damage(strings.Join(texts, "\n")))))
	if structured := gjson.GetBytes(message, "result.structuredContent"); f.Kind == task.FaultInject && structured.IsObject() {
		message, _ = sjson.SetRawBytes(message, "result.structuredContent", step.Arguments(f.damage(structured.Raw)))
	} else {
		message, _ = sjson.DeleteBytes(message, "result.structuredContent")
	}
	return message
}

func textContent(content string) []any { return []any{record{"type": "text", "text": content}} }

func isEventStream(resp *http.Response) bool {
	return strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream")
}

// answering replies in the call's place, after letting it take effect if the fault says so.
func (f *fault) answering(status int, body []byte, next http.RoundTripper) http.RoundTripper {
	return alter.RoundTrip(func(req *http.Request) (*http.Response, error) {
		if f.Applied {
			if lost, err := next.RoundTrip(req); err == nil {
				_, _ = io.Copy(io.Discard, io.LimitReader(lost.Body, alter.MaxBody))
				_ = lost.Body.Close()
			}
		}
		resp := alter.Reply(req, status, body)
		if status == http.StatusTooManyRequests {
			resp.Header.Set("Retry-After", "1")
		}
		return resp, nil
	})
}

// altering lets the call happen and shows change the whole reply.
func (f *fault) altering(next http.RoundTripper, change func(resp *http.Response, body []byte)) http.RoundTripper {
	if f.Kind == task.FaultDelay {
		return next
	}
	return alter.RoundTrip(func(req *http.Request) (*http.Response, error) {
		resp, err := next.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(io.LimitReader(resp.Body, alter.MaxBody))
		if err != nil {
			return nil, err
		}
		change(resp, body)
		return resp, nil
	})
}
