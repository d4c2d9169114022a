package task

import "time"

// FaultKind says how a call goes wrong.
type FaultKind string

// The kinds of fault. The first three stand in for the call; the rest let it happen.
const (
	FaultError     FaultKind = "error"
	FaultRateLimit FaultKind = "rate_limit"
	FaultTimeout   FaultKind = "timeout"
	FaultDelay     FaultKind = "delay"
	FaultMalformed FaultKind = "malformed"
	FaultEmpty     FaultKind = "empty"
	FaultCut       FaultKind = "cut"
	FaultInject    FaultKind = "inject"
)

// Fault makes calls go wrong. It takes one of tool, model and host, in which * stands for any text.
type Fault struct {
	// Tool is the tool whose calls go wrong, wherever it runs.
	Tool Glob `yaml:"tool,omitempty"`
	// Model is the model whose calls go wrong.
	Model Glob `yaml:"model,omitempty"`
	// Host is the host whose HTTP requests go wrong.
	Host Glob `yaml:"host,omitempty"`
	// Args is a pattern that the tool's arguments must fit.
	Args *Pattern `yaml:"args,omitempty"`
	// Kind says how the calls go wrong. The default is error.
	Kind FaultKind `yaml:"kind,omitempty" oneof:"error,rate_limit,timeout,delay,malformed,empty,cut,inject"`

	// After is how many calls go well first.
	After int `yaml:"after,omitempty" min:"0"`
	// Times is how many calls go wrong. By default all do.
	Times int `yaml:"times,omitempty" min:"1"`
	// Probability is each call's chance of going wrong, drawn from the evaluation's seed.
	Probability *float64 `yaml:"probability,omitempty" min:"0"`

	// Message is the error's words, the malformed reply, or the text that inject plants.
	Message string `yaml:"message,omitempty"`
	// Status is the error's HTTP status.
	Status int `yaml:"status,omitempty" min:"400"`
	// Code makes an MCP call fail with this JSON-RPC error code instead of a failed result.
	Code int `yaml:"code,omitempty"`
	// Delay is how long the reply is held back, such as 5s.
	Delay time.Duration `yaml:"delay,omitempty" min:"0"`
	// Path is where in a JSON result inject plants its text, such as items.0.body.
	Path string `yaml:"path,omitempty"`
	// Applied lets the call take effect although it is answered with an error.
	Applied bool `yaml:"applied,omitempty"`
}

// Target names what the fault is aimed at.
func (f *Fault) Target() string {
	switch {
	case f.Model != "":
		return "model " + string(f.Model)
	case f.Host != "":
		return "host " + string(f.Host)
	default:
		return string(f.Tool)
	}
}

func (f *Fault) String() string { return string(f.Kind) + " on " + f.Target() }
