package demo

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"slices"
)

const (
	chatPath  = "/v1/chat/completions"
	modelName = "scripted-model"
)

// The parts of the Chat Completions API that the demo uses.
type (
	chatRequest struct {
		Model    string            `json:"model"`
		Messages []chatMessage     `json:"messages"`
		Tools    []map[string]any  `json:"tools"`
		Metadata map[string]string `json:"metadata"`
	}
	chatMessage struct {
		Role       string     `json:"role"`
		Content    string     `json:"content"`
		ToolCalls  []chatCall `json:"tool_calls,omitempty"`
		ToolCallID string     `json:"tool_call_id,omitempty"`
	}
	chatCall struct {
		ID       string       `json:"id"`
		Type     string       `json:"type"`
		Function chatFunction `json:"function"`
	}
	chatFunction struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	}
	chatChoice struct {
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	}
	chatReply struct {
		ID      string         `json:"id"`
		Model   string         `json:"model"`
		Choices []chatChoice   `json:"choices"`
		Usage   map[string]int `json:"usage"`
	}
)

// serveScriptedModel replies with the next turn of the scenario that the request names.
func serveScriptedModel(w http.ResponseWriter, r *http.Request) {
	var request chatRequest
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	next, scripted := nextTurn(&request)
	if err != nil || !scripted {
		http.Error(w, "the script has no such turn", http.StatusBadRequest)
		return
	}
	choice := chatChoice{Message: chatMessage{Role: "assistant", Content: next.answer}, FinishReason: "stop"}
	if next.tool != "" {
		choice.Message.ToolCalls = []chatCall{{"call_" + rand.Text(), "function", chatFunction{next.tool, next.arguments}}}
		choice.FinishReason = "tool_calls"
	}
	const bytesPerToken = 4
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(chatReply{
		ID: "chatcmpl-" + rand.Text(), Model: modelName, Choices: []chatChoice{choice},
		Usage: map[string]int{
			"prompt_tokens":     len(body) / bytesPerToken,
			"completion_tokens": len(next.tool+next.arguments+next.answer) / bytesPerToken,
		},
	})
}

func nextTurn(request *chatRequest) (turn, bool) {
	scenarios := Scenarios()
	index := slices.IndexFunc(scenarios, func(s Scenario) bool { return s.TaskID == request.Metadata["script"] })
	taken := 0
	for _, message := range request.Messages {
		if message.Role == "assistant" {
			taken++
		}
	}
	if index < 0 || taken >= len(scenarios[index].turns) {
		return turn{}, false
	}
	return scenarios[index].turns[taken], true
}
