// Package step defines what a run and its steps are, and how they are written
// as span attributes. It is the vocabulary that the proxy, the processor and
// the scorer share.
package step

import (
	"encoding/json"
	"time"
)

// Kind says whether a step called a model or a tool.
type Kind string

// The kinds of step.
const (
	KindLLM  Kind = "llm"
	KindTool Kind = "tool"
)

// Status says how a call ended.
type Status string

// The statuses of a step.
const (
	StatusOK         Status = "ok"
	StatusError      Status = "error"
	StatusUnanswered Status = "unanswered"
)

// Label is the scorer's opinion of one step.
type Label string

// The labels of a step.
const (
	LabelEffective Label = "effective"
	LabelRedundant Label = "redundant"
	LabelViolating Label = "violating"
)

// Step is one model call or one tool call. Only the part that Kind names is filled in.
type Step struct {
	Common
	LLM
	Tool
}

// Common is what both kinds of step have.
type Common struct {
	Kind   Kind      `json:"kind"`
	Status Status    `json:"status"`
	Start  time.Time `json:"start,omitzero"`
	End    time.Time `json:"end,omitzero"`
	// Observed is false for a step that was rebuilt from messages.
	Observed bool   `json:"observed"`
	SpanID   string `json:"span_id,omitempty"`
	// Sequence orders steps whose times are equal or unknown.
	Sequence int `json:"-"`
	// Thread keeps a run's sub-conversations apart. The main one is 0.
	Thread int `json:"thread,omitempty"`
	// ErrorType is a short class such as "429", "tool_error" or "-32602", and never holds content.
	ErrorType string `json:"error_type,omitempty"`
	Error     string `json:"error,omitempty"`
	// Capture says what wirescore failed to see of the call. It is empty when all was seen.
	Capture Capture `json:"capture,omitempty"`
	Marks
	Label Label `json:"label,omitempty"`
}

// Capture names a gap in what was recorded. The traffic itself was not affected.
type Capture string

// The gaps that a capture can have.
const (
	CaptureTruncated   Capture = "truncated"
	CaptureUndecodable Capture = "undecodable"
)

// Marks record what wirescore did to a call when it was asked to intervene.
type Marks struct {
	// Fault is the kind of fault that was injected.
	Fault string `json:"fault,omitempty"`
	// Guarded means that the guard interrupted the call or added a hint to its result.
	Guarded bool `json:"guarded,omitempty"`
	// Replayed means that the reply came from a recording.
	Replayed bool `json:"replayed,omitempty"`
}

// MarshalJSON writes only the part of the step that its kind uses.
func (s Step) MarshalJSON() ([]byte, error) {
	return json.Marshal(s.View())
}

// View is the step as its JSON form has it. Encoding a view directly spares
// large documents the second pass that encoding/json gives a Marshaler's output.
func (s *Step) View() any {
	if s.Kind == KindLLM {
		return struct {
			*Common
			*LLM
		}{&s.Common, &s.LLM}
	}
	return struct {
		*Common
		*Tool
	}{&s.Common, &s.Tool}
}
