package redact

import (
	"slices"

	"github.com/wirescore/wirescore/step"
)

// Run redacts a whole run, for those that did not come through the proxy.
func (r *Redactor) Run(run *step.Run) {
	r.Root(run)
	run.Tools = each(run.Tools, r.Tool)
	run.Steps = each(run.Steps, r.Step)
}

// Root redacts a run but for its steps, tools and URLs, which the proxy redacts as it meets them.
func (r *Redactor) Root(run *step.Run) {
	r.strings(&run.Agent, &run.AgentVersion, &run.Task, &run.Output, &run.Spoiled)
	if run.ConversationID != run.TraceID {
		r.strings(&run.ConversationID)
	}
	run.World = r.JSON(run.World)
	run.Files = each(run.Files, func(f *step.File) { r.strings(&f.Path, &f.Content) })
	run.Context = each(run.Context, r.Message)
}

// Step redacts every text of a step. What its slices and pointers refer to is
// copied first, since the caller may share it.
func (r *Redactor) Step(s *step.Step) {
	r.strings(&s.Error, &s.ErrorType, &s.Model, &s.ResponseModel, &s.Text, &s.Reasoning, &s.Name, &s.CalledAs, &s.Result)
	s.Error = r.Accounts(s.Error) // A model keeps its whole name, which prices and filters match.
	s.Arguments, s.Structured = r.JSON(s.Arguments), r.JSON(s.Structured)
	s.Input = each(s.Input, r.Message)
	s.ToolCalls = each(s.ToolCalls, r.call)
	s.ProviderTools = each(s.ProviderTools, func(t *step.ProviderTool) {
		r.call(&t.ToolCall)
		r.strings(&t.Result)
	})
	s.Elicitations = each(s.Elicitations, func(e *step.Elicitation) {
		r.strings(&e.Message)
		e.Content = r.JSON(e.Content)
	})
	s.HTTPCalls = each(s.HTTPCalls, func(c *step.HTTPCall) { r.strings(&c.URL) })
	if s.MCP != nil {
		s.MCP = new(*s.MCP)
		r.strings(&s.MCP.Server)
	}
}

// Message redacts a message as Step does a step.
func (r *Redactor) Message(m *step.Message) {
	r.strings(&m.Text, &m.Reasoning)
	m.ToolCalls = each(m.ToolCalls, r.call)
	m.ToolResults = each(m.ToolResults, func(result *step.ToolResult) { r.strings(&result.Content) })
}

// Tool redacts a tool's description and schemas, whose defaults and examples can hold keys.
func (r *Redactor) Tool(t *step.ToolDefinition) {
	r.strings(&t.Description)
	t.InputSchema, t.OutputSchema = r.JSON(t.InputSchema), r.JSON(t.OutputSchema)
}

func (r *Redactor) call(c *step.ToolCall) {
	r.strings(&c.Name)
	c.Arguments = r.JSON(c.Arguments)
}

func (r *Redactor) strings(texts ...*string) {
	for _, text := range texts {
		if *text != "" {
			*text = r.String(*text)
		}
	}
}

func each[T any](items []T, redact func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		redact(&items[i])
	}
	return items
}
