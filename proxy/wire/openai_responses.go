package wire

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/step"
)

var openAIResponses = format{
	operation: "chat",
	provider:  "openai",
	history:   []string{"input"},
	message:   responsesMessage,
	event:     responsesEvent,
	sampling:  samplingAt("temperature", ""),
}

// responsesState marks how much of the content came from finished items. The
// rest came from deltas, and gives way to its item.
type responsesState struct {
	text, reasoning int
}

func responsesMessage(m *messageBuilder, item value) {
	switch kind := item.Get("type").String(); {
	case kind == "" || kind == "message":
		if role := item.Get("role"); role.Exists() {
			m.setRole(role)
			chatParts(&m.content, item.Get("content"))
		}
	case strings.HasSuffix(kind, "_output"):
		responsesResult(m, item)
	case kind == "reasoning" || strings.HasSuffix(kind, "_call"):
		m.role = step.RoleAssistant
		responsesItem(&m.content, item)
	case kind == "item_reference": // stands for something that the model produced
		m.role = step.RoleAssistant
	}
}

func responsesResult(m *messageBuilder, item value) {
	if item.Get("execution").Is("server") {
		return
	}
	result := step.ToolResult{
		CallID:  cmp.Or(item.Get("call_id").String(), item.Get("id").String()),
		Name:    item.Get("name").String(),
		Content: contentText(item.Any("output", "tools")),
		Failed:  item.Get("status").Is("failed"),
	}
	m.addResult(result, item, writeResponsesResult)
}

func writeResponsesResult(object []byte, r step.ToolResult) []byte {
	switch kind := value(object).Get("type"); {
	case kind.Is("computer_call_output"), kind.Is("tool_search_output"):
		// Neither has a place for text.
		return object
	case kind.Is("shell_call_output"):
		stream, exit := "stdout", 0
		if r.Failed {
			stream, exit = "stderr", 1
		}
		entry := map[string]any{"stdout": "", "stderr": "", "outcome": map[string]any{"type": "exit", "exit_code": exit}}
		entry[stream] = r.Content
		return set(object, "output", []any{entry})
	case kind.Is("apply_patch_call_output") && r.Failed:
		object = set(object, "status", "failed")
	}
	return set(object, "output", r.Content)
}

// responsesItem reads one item that the model produced.
func responsesItem(c *content, item value) {
	switch kind := item.Get("type").String(); kind {
	case "message":
		if !item.Get("role").Is("user") {
			chatParts(c, item.Get("content"))
		}
	case "reasoning":
		for _, key := range [...]string{"summary", "content"} {
			for part := range item.Get(key).Items() {
				c.reasoning.Break()
				c.reasoning.Add(part.Get("text"))
			}
		}
	case "function_call", "custom_tool_call":
		c.addCall(callID(item), item.Get("name"), item.Any("arguments", "input"))
	default:
		if tool, ok := strings.CutSuffix(kind, "_call"); ok {
			builtinCall(c, tool, item)
		} else if strings.HasSuffix(kind, "_output") {
			// An output in a reply shows that the provider ran the call, as a hosted shell does.
			c.hostedResult(callID(item).String(), contentText(item.Any("output", "tools")), item.Get("status").Is("failed"))
		}
	}
}

func callID(item value) value {
	if id := item.Get("call_id"); len(id.Inner()) > 0 {
		return id
	}
	return item.Get("id")
}

func builtinCall(c *content, tool string, item value) {
	k := c.addCall(callID(item), item.Get("name"), item.Any("arguments", "action", "actions", "operation", "input"))
	k.name = cmp.Or(k.name, tool)
	switch tool {
	case "computer", "local_shell", "shell", "apply_patch":
		return
	case "tool_search":
		k.hosted = !item.Get("execution").Is("client")
		return
	case "code_interpreter":
		k.whole = objectOf("code", item.Get("code"))
	case "file_search":
		k.whole = objectOf("queries", item.Get("queries"))
	case "image_generation":
		k.result = placeholder("image")
	}
	problem := item.Get("error")
	k.hosted, k.failed = true, problem.Exists() || item.Get("status").Is("failed")
	k.result = cmp.Or(errorText(problem), k.result, contentText(item.Any("output", "outputs", "results")))
}

func errorText(problem value) string {
	if !problem.Exists() {
		return ""
	}
	return errorMessage(problem)
}

// objectOf wraps a value, if there is one, in an object.
func objectOf(key string, v value) []byte {
	if !v.Exists() {
		return nil
	}
	return append(append([]byte(`{"`+key+`":`), v...), '}')
}

func responsesEvent(r *replyBuilder, _ []byte, v value) {
	kind := v.Get("type").Inner()
	switch string(kind) {
	case "response.output_text.delta", "response.refusal.delta":
		r.text.Add(v.Get("delta"))
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta", "response.reasoning.delta":
		r.reasoning.Add(v.Get("delta"))
	case "response.function_call_arguments.delta", "response.custom_tool_call_input.delta":
		if k := r.callAt(outputIndex(v)); k != nil {
			k.addArguments(v.Get("delta"))
		}
	case "response.output_item.added":
		if item := v.Get("item"); item.Get("call_id").Exists() {
			r.streamedItem(item, outputIndex(v))
		}
	case "response.output_item.done":
		r.finishedItem(v.Get("item"), outputIndex(v))
	case "response.created", "response.queued":
		responseObject(r, v.Get("response"))
	case "response.completed", "response.incomplete", "response.failed", "response.cancelled", "response.done":
		responseObject(r, v.Get("response"))
		r.Complete, r.Pending = true, false
	case "error", "response.error":
		status, hasStatus := v.Get("status").Int()
		if problem := v.Get("error"); problem.Exists() {
			v = problem
		}
		if r.fail(v); hasStatus {
			r.ErrorType = strconv.FormatInt(status, 10) // a WebSocket's error is then the same as over HTTP
		}
	case "":
		responseObject(r, v)
	default:
		return
	}
	r.known = r.known || len(kind) > 0
}

func outputIndex(event value) int64 {
	index, _ := event.Get("output_index").Int()
	return index
}

// streamedItem reads an item, in place of the call that announced it.
func (r *replyBuilder) streamedItem(item value, index int64) {
	before := len(r.calls)
	responsesItem(&r.content, item)
	if len(r.calls) == before {
		return
	}
	added := r.calls[before]
	added.index, r.calls = index, r.calls[:before]
	if announced := r.callAt(index); announced != nil && announced.id == added.id {
		*announced = added
		return
	}
	r.calls = append(r.calls, added)
}

func (r *replyBuilder) finishedItem(item value, index int64) {
	settle := func(text *rawjson.Text, mark *int) {
		if item.Any("content", "summary").First().Exists() {
			*text = (*text)[:*mark]
		}
		r.streamedItem(item, index)
		*mark = len(*text)
	}
	switch kind := item.Get("type"); {
	case kind.Is("message"):
		settle(&r.text, &r.responses.text)
	case kind.Is("reasoning"):
		settle(&r.reasoning, &r.responses.reasoning)
	default:
		r.streamedItem(item, index)
	}
}

func responseObject(r *replyBuilder, response value) {
	var status, reason, background value
	for key, field := range response.Fields() {
		switch string(key) {
		case "id":
			r.ResponseID = field.String()
		case "model":
			r.ResponseModel = field.String()
		case "conversation":
			r.ConversationID = idOf(field)
		case "status":
			status = field
		case "background":
			background = field
		case "incomplete_details":
			reason = field.Get("reason")
		case "error":
			r.fail(field)
		case "usage":
			openAIUsage(r, field)
		case "output":
			r.known = true
			r.finalOutput(field)
		}
	}
	// Every stream starts in progress, but only a background response outlives its stream.
	running := status.Is("queued") || status.Is("in_progress")
	r.Pending = running && (!r.Streamed || background.True())
	if !r.finish(reason) && (!running || !r.Streamed) {
		r.finish(status)
	}
	if status.Is("failed") && !r.Failed() {
		r.failWith("failed", "the response failed")
	}
}

// finalOutput prefers the response's own list to what was streamed. Some servers leave all or part of it out.
func (r *replyBuilder) finalOutput(output value) {
	var final content
	for item := range output.Items() {
		responsesItem(&final, item)
	}
	if len(final.text) > 0 {
		r.text, r.responses.text = final.text, len(final.text)
	}
	if len(final.reasoning) > 0 {
		r.reasoning, r.responses.reasoning = final.reasoning, len(final.reasoning)
	}
	if len(final.calls) > 0 {
		r.calls = final.calls
	}
}
