// Package interchange writes runs in the formats that 'wirescore score' and other tools read.
package interchange

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// OTLP writes a run's trace as one line of OTLP/JSON, as the Collector's file exporter does.
func OTLP(w io.Writer, doc *scoring.Document, content bool) error {
	line, err := new(ptrace.JSONMarshaler).MarshalTraces(processor.Traces(doc, content))
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}

type message struct {
	Role       step.Role  `json:"role"`
	Content    string     `json:"content"`
	Reasoning  string     `json:"reasoning_content,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// Transcript writes a run as one line of OpenAI-style chat messages.
func Transcript(w io.Writer, doc *scoring.Document) error {
	if doc.ContentOmitted {
		return fmt.Errorf("run %s was stored without its content, so it has no transcript; export it as OTLP", doc.ID)
	}
	c := conversation{messages: []message{}, ids: map[string]bool{}}
	for i := range doc.Steps {
		if s := &doc.Steps[i]; s.Kind == step.KindTool {
			c.addTool(s, i)
		} else if s.Operation != "embeddings" {
			c.addReply(s)
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		ID       string    `json:"id"`
		Task     string    `json:"task,omitempty"`
		Trial    *int      `json:"trial,omitempty"`
		Agent    string    `json:"agent,omitempty"`
		Messages []message `json:"messages"`
	}{doc.ID, doc.Task, doc.Trial, doc.Agent, c.messages})
}

// FitsTranscript is false for a run whose verdict rests on something that messages do not show.
func FitsTranscript(doc *scoring.Document) bool {
	kinds := []string{scoring.FindingCrash, scoring.FindingModelFailure, scoring.FindingEnvironment, scoring.FindingUnconfirmed, scoring.FindingBudget}
	return !doc.Partial && doc.World == nil && len(doc.Files) == 0 &&
		!slices.ContainsFunc(doc.Steps, func(s step.Step) bool { return s.Thread != 0 }) &&
		!slices.ContainsFunc(doc.Scorecard.Findings, func(f scoring.Finding) bool { return slices.Contains(kinds, f.Kind) })
}

// conversation writes calls from the tool steps, not from the model's requests,
// since calls over MCP or in the model's text have no such request.
type conversation struct {
	messages []message
	ids      map[string]bool
	// reply is the latest assistant message, which has room for so many more calls.
	reply, room int
	// bare means that it is the last message and asked for no call.
	bare bool
}

func (c *conversation) addReply(s *step.Step) {
	for _, m := range s.Input {
		c.messages, c.room, c.bare = append(c.messages, message{Role: m.Role, Content: m.Text}), 0, false
	}
	if s.Status == step.StatusOK {
		c.reply, c.room, c.bare = len(c.messages), len(s.ToolCalls), len(s.ToolCalls) == 0
		c.messages = append(c.messages, message{Role: step.RoleAssistant, Content: s.Text, Reasoning: s.Reasoning})
	}
}

func (c *conversation) addTool(s *step.Step, index int) {
	if requested := c.room > 0 || c.bare && s.Via == step.ViaText; !requested {
		c.reply, c.messages = len(c.messages), append(c.messages, message{Role: step.RoleAssistant})
	}
	call := toolCall{ID: s.CallID, Type: "function"}
	if call.ID == "" || c.ids[call.ID] {
		call.ID = fmt.Sprintf("call_step_%d", index)
	}
	call.Function.Name, call.Function.Arguments = s.Name, cmp.Or(string(s.Arguments), "{}")
	c.messages[c.reply].ToolCalls = append(c.messages[c.reply].ToolCalls, call)
	c.ids[call.ID], c.room, c.bare = true, c.room-1, false
	if s.Status != step.StatusUnanswered {
		c.messages = append(c.messages, message{Role: step.RoleTool, ToolCallID: call.ID, Content: resultOf(s)})
	}
}

// resultOf puts into words a failure that a flag showed, since chat messages have none.
func resultOf(s *step.Step) string {
	byTask := slices.Contains([]step.FailureSign{step.FailedByPattern, step.FailedBySchema}, s.FailedBy)
	if s.Status != step.StatusError || byTask || step.LooksFailed(s.Result) {
		return s.Result
	}
	return "Error: " + cmp.Or(s.Result, s.Error, s.ErrorType)
}
