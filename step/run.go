package step

import (
	"encoding/json"
	"time"
)

// Run is one conversation or task over all its turns. It is one trace, whose
// root span carries everything here but the steps.
type Run struct {
	// ID is the transcript's id, else the trace id.
	ID             string `json:"id"`
	TraceID        string `json:"trace_id,omitempty"`
	ConversationID string `json:"conversation_id,omitempty"`
	Labels
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
	// Partial means that steps are missing, or that the run was closed early.
	Partial bool `json:"partial,omitempty"`
	// ContentOmitted means that only fingerprints and flags were exported.
	ContentOmitted bool `json:"content_omitted,omitempty"`
	Ending
	// Context is history that was first seen mid-conversation. It is not scored or counted.
	Context []Message        `json:"context,omitempty"`
	Tools   []ToolDefinition `json:"tools,omitempty"`
	// HTTPCalls are plain requests that no tool step accounts for.
	HTTPCalls []HTTPCall `json:"http_calls,omitempty"`
	Steps     []Step     `json:"steps"`
}

// Labels say whose run it is and what it was for.
type Labels struct {
	Agent        string `json:"agent,omitempty"`
	AgentVersion string `json:"agent_version,omitempty"`
	Task         string `json:"task,omitempty"`
	Source       Source `json:"source,omitempty"`
	// Evaluation, Variant and Trial place a run in a suite's results.
	Evaluation string `json:"evaluation,omitempty"`
	Variant    string `json:"variant,omitempty"`
	Trial      *int   `json:"trial,omitempty"`
}

// Source names what produced a run.
type Source string

// The sources of runs. Only live runs count as production.
const (
	SourceLive  Source = "live"
	SourceRun   Source = "run"
	SourceEval  Source = "eval"
	SourceScore Source = "score"
	SourceDemo  Source = "demo"
)

// Ending is why a run closed, and what whoever started it learned from outside the wire.
type Ending struct {
	CloseReason CloseReason `json:"close_reason,omitempty"`
	ExitCode    *int        `json:"exit_code,omitempty"`
	// Output is the agent's answer as the runner received it.
	Output string `json:"output,omitempty"`
	// Files are those written in the trial's folder. Nil means that nobody looked.
	Files []File `json:"files,omitzero"`
	// World is the final state of the mocked world.
	World json.RawMessage `json:"world,omitempty"`
	// Spoiled says how the environment, not the agent, ruined the trial.
	Spoiled string `json:"spoiled,omitempty"`
	// Replay means that the run was served from a recording and is no independent trial.
	Replay bool `json:"replay,omitempty"`
	// InputVariant names the form of the task's input that the trial got, if not the original.
	InputVariant string `json:"input_variant,omitempty"`
	// UnfiredFaults names the declared faults that the agent never met.
	UnfiredFaults []string `json:"unfired_faults,omitempty"`
}

// CloseReason says why a run was closed.
type CloseReason string

// The reasons for closing a run.
const (
	ClosedExit        CloseReason = "exit"
	ClosedInterrupted CloseReason = "interrupted"
	ClosedTimeout     CloseReason = "timeout"
	ClosedIdle        CloseReason = "idle"
	ClosedMaxAge      CloseReason = "max_age"
	ClosedMaxSteps    CloseReason = "max_steps"
	ClosedMemory      CloseReason = "memory"
	ClosedShutdown    CloseReason = "shutdown"
	ClosedEndOfInput  CloseReason = "end_of_input"
)

// File is a file that the agent wrote.
type File struct {
	// Path is relative to the trial's folder, with forward slashes.
	Path      string `json:"path"`
	Size      int64  `json:"size"`
	Content   string `json:"content,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
}
