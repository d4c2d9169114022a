// Package agent talks to the agent under test, whether it is a command or an HTTP endpoint.
package agent

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
)

// maxAnswer bounds one answer. More than that is dropped.
const maxAnswer = 1 << 20

// Agent is anything that can be given a task.
type Agent interface {
	// Begin starts a conversation that lasts at most as long as ctx.
	Begin(ctx context.Context, trial Trial) Conversation
}

// Conversation is one trial's exchange with an agent.
type Conversation interface {
	// Say gives the agent a user's message and waits for its answer. An error
	// ends the conversation, and may come with what the agent had said by then.
	Say(text string) (answer string, err error)
	// End releases the agent and gives its exit code, if it has one.
	End() *int
}

// ErrUnavailable means that the agent was never reached, which is no fault of its own.
var ErrUnavailable = errors.New("no contact")

// Trial is what an agent is told about the trial that it is in.
type Trial struct {
	Run      string
	Task     string
	MCPURL   string
	ProxyURL string
	// Dir is the working folder; Private is a folder for files that are not the agent's work.
	Dir     string
	Private string
	// Env is the whole environment of a command.
	Env []string
	Log io.Writer
}

// Message is one turn of a conversation, in the form that chat APIs use.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Spec describes an agent: a Command or a URL, with the fields that go with it.
type Spec struct {
	Command []string          `json:"command,omitempty" yaml:"command"`
	Args    []string          `json:"args,omitempty"    yaml:"args"`
	Env     map[string]string `json:"env,omitempty"     yaml:"env"`
	// Dir is where the command runs, instead of the trial's folder.
	Dir string `json:"dir,omitempty" yaml:"dir"`
	// Chat keeps one process for all turns, with a JSON line for each message.
	Chat bool `json:"chat,omitempty" yaml:"chat"`

	URL    string `json:"url,omitempty"    yaml:"url"`
	Preset string `json:"preset,omitempty" yaml:"preset"`
	Model  string `json:"model,omitempty"  yaml:"model"`
	System string `json:"system,omitempty" yaml:"system"`
	// KeyEnv names the variable that holds the endpoint's bearer token.
	KeyEnv string            `json:"key_env,omitempty" yaml:"key_env"`
	Inputs map[string]string `json:"inputs,omitempty"  yaml:"inputs"`
}

// With lays over on top of s. Arguments, variables and inputs add up; the rest is replaced.
func (s Spec) With(over Spec) Spec {
	if over.Command != nil || over.URL != "" {
		s.Command, s.URL = over.Command, over.URL
	}
	if over.Command != nil {
		s.Preset, s.Model, s.System = "", "", "" // they described the endpoint that the command replaces
	}
	s.Args = slices.Concat(s.Args, over.Args)
	s.Env, s.Inputs = merged(s.Env, over.Env), merged(s.Inputs, over.Inputs)
	s.Chat = s.Chat || over.Chat
	s.Dir = cmp.Or(over.Dir, s.Dir)
	s.Preset = cmp.Or(over.Preset, s.Preset)
	s.Model = cmp.Or(over.Model, s.Model)
	s.System = cmp.Or(over.System, s.System)
	s.KeyEnv = cmp.Or(over.KeyEnv, s.KeyEnv)
	return s
}

func merged(base, over map[string]string) map[string]string {
	all := make(map[string]string, len(base)+len(over))
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

// New checks a spec and makes its agent.
func New(spec Spec) (Agent, error) {
	switch {
	case len(spec.Command) > 0 && spec.URL != "":
		return nil, errors.New("an agent is a command or a URL, and this one has both")
	case len(spec.Command) > 0 && spec.Preset+spec.Model+spec.System != "":
		return nil, errors.New("preset, model and system are only for a URL; tell a command through its env or args")
	case len(spec.Command) > 0:
		return newCommand(spec)
	case spec.URL != "":
		return newEndpoint(spec)
	default:
		return nil, errors.New("no agent: put its command after --, or give its address with --url")
	}
}
