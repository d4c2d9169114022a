package foreign

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/step"
)

// Rough sizes in memory, apart from text.
const (
	nodeBytes    = 96
	callBytes    = 800
	messageBytes = 160
)

// Trace gathers one trace's spans, in any order. Its zero value is empty.
type Trace struct {
	nodes map[pcommon.SpanID]*node
	calls []*node
	// messages holds each message once, although every model call repeats the history.
	messages map[uint64]*step.Message
	tools    []step.ToolDefinition
	run      step.Run
	service  string
	rootEnd  time.Time
	bytes    int
}

// node is a span's place in the tree and, if it is a call, what it said.
type node struct {
	parent pcommon.SpanID
	kind   kind
	scope  string
	call   *step.Step
	input  []*step.Message
	agent  string
	// repeated means that another span stands for this call.
	repeated bool
}

// Bytes estimates the memory that the trace holds.
func (t *Trace) Bytes() int { return t.bytes }

// Calls counts the model, tool and agent spans.
func (t *Trace) Calls() int { return len(t.calls) }

// Ended reports whether the root span has come and no call outlasted it.
func (t *Trace) Ended() bool {
	return !t.rootEnd.IsZero() && !t.run.End.After(t.rootEnd.Add(time.Second))
}

// Add takes any span of the trace, and reports whether it was new. It keeps no reference to the span.
func (t *Trace) Add(resource pcommon.Resource, scope string, span ptrace.Span) bool {
	if t.nodes == nil {
		t.nodes, t.messages = map[pcommon.SpanID]*node{}, map[uint64]*step.Message{}
	}
	if t.nodes[span.SpanID()] != nil {
		return false
	}
	a := attributes{span.Attributes()}
	n := &node{parent: span.ParentSpanID(), scope: scope}
	t.nodes[span.SpanID()] = n
	t.bytes += nodeBytes
	if n.parent.IsEmpty() {
		t.rootEnd = span.EndTimestamp().AsTime()
	}
	t.label(a)
	if IsGenAI(span) {
		n.kind = classify(span.Name(), a)
	}
	if n.kind != kindOther {
		t.label(attributes{resource.Attributes()})
		t.service = cmp.Or(t.service, attributes{resource.Attributes()}.text("service.name"))
		t.addCall(n, span, a)
	}
	return true
}

func (t *Trace) label(a attributes) {
	t.run.Task = cmp.Or(t.run.Task, a.text("wirescore.task"))
	t.run.Agent = cmp.Or(t.run.Agent, a.text("wirescore.agent"))
	t.run.AgentVersion = cmp.Or(t.run.AgentVersion, a.text("gen_ai.agent.version", "service.version"))
	t.run.ConversationID = cmp.Or(t.run.ConversationID, a.text("gen_ai.conversation.id", "session.id", "traceloop.association.properties.session_id"))
}

func (t *Trace) addCall(n *node, span ptrace.Span, a attributes) {
	call := &step.Step{Common: readCommon(span, a)}
	var input []step.Message
	switch n.kind {
	case kindTool:
		var failed bool
		call.Kind = step.KindTool
		if call.Tool, failed = readToolCall(span, a); failed || call.Status == step.StatusError {
			call.Status, call.FailedBy = step.StatusError, step.FailedByFlag
		}
		if n.repeated = summarisesTools(call.Name); !n.repeated {
			t.define(step.ToolDefinition{Name: call.Name, Description: a.text("gen_ai.tool.description", "tool.description")})
		}
	case kindAgent:
		n.agent = a.text("gen_ai.agent.name", "agent.name", "agent_name", "graph.node.id")
		call.LLM, input = readAgentCall(span, a)
	default:
		call.LLM, input = readModelCall(span, a), inputMessages(span, a)
		for _, tool := range toolDefinitions(a) {
			t.define(tool)
		}
	}
	for _, m := range input {
		n.input = append(n.input, t.intern(m))
	}
	n.call = call
	t.calls = append(t.calls, n)
	t.bytes += callBytes + 8*len(input) + len(call.Text) + len(call.Reasoning) + len(call.Arguments) + len(call.Result) + len(call.Error)
	if call.End.After(t.run.End) {
		t.run.End = call.End
	}
}

func readCommon(span ptrace.Span, a attributes) step.Common {
	common := step.Common{
		Kind: step.KindLLM, Status: step.StatusOK, Observed: true, SpanID: span.SpanID().String(),
		Start: span.StartTimestamp().AsTime(), End: span.EndTimestamp().AsTime(),
	}
	if span.Status().Code() == ptrace.StatusCodeError || a.has("error.type") {
		common.Status = step.StatusError
		common.ErrorType = cmp.Or(a.text("error.type"), detail(span, "exception.type"))
		common.Error = cmp.Or(span.Status().Message(), detail(span, "exception.message"))
	}
	return common
}

// define records a tool, or completes what is known of it.
func (t *Trace) define(tool step.ToolDefinition) {
	if tool.Name == "" {
		return
	}
	i, known := slices.BinarySearchFunc(t.tools, tool.Name, func(d step.ToolDefinition, name string) int { return strings.Compare(d.Name, name) })
	if !known {
		t.tools = slices.Insert(t.tools, i, step.ToolDefinition{Name: strings.Clone(tool.Name)})
		t.bytes += messageBytes + len(tool.Description) + len(tool.InputSchema)
	}
	if t.tools[i].Description == "" {
		t.tools[i].Description = strings.Clone(tool.Description)
	}
	if t.tools[i].InputSchema == nil {
		t.tools[i].InputSchema = tool.InputSchema
	}
}

// intern gives equal messages one identity. It copies their text, which would
// otherwise keep alive the whole history that it was cut from.
func (t *Trace) intern(m step.Message) *step.Message {
	texts := []*string{(*string)(&m.Role), &m.Text, &m.Reasoning}
	for i := range m.ToolCalls {
		texts = append(texts, &m.ToolCalls[i].ID, &m.ToolCalls[i].Name)
	}
	for i := range m.ToolResults {
		texts = append(texts, &m.ToolResults[i].CallID, &m.ToolResults[i].Name, &m.ToolResults[i].Content)
	}
	digest := xxhash.New()
	for _, text := range texts {
		_, _ = digest.WriteString(*text)
		_, _ = digest.WriteString("\x00")
	}
	for _, call := range m.ToolCalls {
		_, _ = digest.Write(call.Arguments)
	}
	if known := t.messages[digest.Sum64()]; known != nil {
		return known
	}
	for _, text := range texts {
		*text = strings.Clone(*text)
		t.bytes += len(*text)
	}
	t.bytes += messageBytes
	t.messages[digest.Sum64()] = &m
	return &m
}

// enclosing is the nearest ancestor of one of the given kinds.
func (t *Trace) enclosing(n *node, kinds ...kind) *node {
	const maxDepth = 256 // parents may form a cycle
	for range maxDepth {
		if n = t.nodes[n.parent]; n == nil || slices.Contains(kinds, n.kind) {
			return n
		}
	}
	return nil
}
