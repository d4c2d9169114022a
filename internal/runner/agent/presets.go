package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

func presetNamed(name string) (preset, error) {
	switch name {
	case "", "json":
		return preset{request: plainRequest, answer: plainAnswer}, nil
	case "openai":
		return preset{"chat/completions", []string{"/chat/completions"}, openAIRequest, openAIAnswer}, nil
	case "dify":
		return preset{"chat-messages", []string{"/chat-messages", "/completion-messages", "/workflows/run"}, difyRequest, difyAnswer}, nil
	default:
		return preset{}, fmt.Errorf("unknown preset %q: use json, openai or dify", name)
	}
}

func (c *calls) newest() string { return c.history[len(c.history)-1].Content }

func plainRequest(c *calls) any {
	return map[string]any{
		"input": c.newest(), "messages": c.history, "inputs": merged(c.spec.Inputs, nil),
		"task": c.trial.Task, "run": c.trial.Run, "mcp_url": c.trial.MCPURL,
	}
}

func plainAnswer(_ *calls, body []byte) (string, error) {
	if json.Valid(body) {
		for _, key := range []string{"output", "answer", "content", "@this"} {
			if value := gjson.GetBytes(body, key); value.Type == gjson.String {
				return value.Str, nil
			}
		}
	}
	return string(bytes.TrimSpace(body)), nil
}

func openAIRequest(c *calls) any {
	messages := c.history
	if c.spec.System != "" {
		messages = append([]Message{{"system", c.spec.System}}, messages...)
	}
	return map[string]any{"model": cmp.Or(c.spec.Model, "default"), "messages": messages}
}

func openAIAnswer(_ *calls, body []byte) (string, error) {
	var answer strings.Builder
	found := false
	for _, event := range events(body) {
		if failure := event.Get("error"); failure.Type != gjson.Null {
			return answer.String(), fmt.Errorf("the endpoint failed: %s", cmp.Or(failure.Get("message").Str, failure.String()))
		}
		found = found || event.Get("choices").Exists()
		content := event.Get("choices.0.message.content")
		if !content.Exists() {
			content = event.Get("choices.0.delta.content")
		}
		for _, part := range content.Array() {
			answer.WriteString(cmp.Or(part.Str, part.Get("text").Str))
		}
	}
	if !found {
		return "", errors.New("the reply is not a chat completion")
	}
	return answer.String(), nil
}

// difyRequest asks for a stream, the only mode that Dify's agent apps have.
// Workflow and completion apps read the message from the input "query".
func difyRequest(c *calls) any {
	inputs := map[string]string{"query": c.newest(), "wirescore_run": c.trial.Run, "wirescore_mcp_url": c.trial.MCPURL}
	return map[string]any{
		"query": c.newest(), "inputs": merged(inputs, c.spec.Inputs), "response_mode": "streaming",
		"conversation_id": c.session, "user": "wirescore-" + c.trial.Run,
	}
}

func difyAnswer(c *calls, body []byte) (string, error) {
	var answer strings.Builder
	for _, event := range events(body) {
		c.session = cmp.Or(event.Get("conversation_id").Str, c.session)
		switch event.Get("event").Str {
		case "message_replace":
			answer.Reset()
			answer.WriteString(event.Get("answer").Str)
		case "message", "agent_message":
			answer.WriteString(event.Get("answer").Str)
		case "error":
			return answer.String(), fmt.Errorf("the app failed: %s", event.Get("message").Str)
		case "workflow_finished":
			if event.Get("data.status").Str == "failed" {
				return answer.String(), fmt.Errorf("the workflow failed: %s", event.Get("data.error").Str)
			}
			if answer.Len() == 0 {
				for _, output := range event.Get("data.outputs.@values").Array() {
					answer.WriteString(output.String() + "\n")
				}
			}
		}
	}
	return strings.TrimSpace(answer.String()), nil
}

// events gives a JSON reply as one event, and a stream as its data lines.
func events(body []byte) []gjson.Result {
	if json.Valid(body) {
		return []gjson.Result{gjson.ParseBytes(body)}
	}
	var all []gjson.Result
	for line := range bytes.Lines(body) {
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok && json.Valid(data) {
			all = append(all, gjson.ParseBytes(data))
		}
	}
	return all
}
