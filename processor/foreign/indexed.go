package foreign

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/step"
)

// flat is a list item that was flattened into attributes such as "prompt.3.role".
type flat map[string]string

// items gathers the list under a prefix, in index order.
func (a attributes) items(prefix string) []flat {
	var list flatList
	for key, value := range a.All() {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			list.add(rest, value.AsString())
		}
	}
	return list.sorted()
}

func (f flat) items(prefix string) []flat {
	var list flatList
	for key, value := range f {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			list.add(rest, value)
		}
	}
	return list.sorted()
}

type flatList map[int]flat

func (l *flatList) add(key, value string) {
	number, field, _ := strings.Cut(key, ".")
	index, err := strconv.Atoi(number)
	if err != nil {
		return
	}
	if *l == nil {
		*l = flatList{}
	}
	if (*l)[index] == nil {
		(*l)[index] = flat{}
	}
	for _, wrapper := range []string{"message.", "message_content.", "tool_call.", "function."} {
		field = strings.TrimPrefix(field, wrapper)
	}
	(*l)[index][field] = value
}

func (l flatList) sorted() []flat {
	var items []flat
	for _, index := range slices.Sorted(maps.Keys(l)) {
		items = append(items, l[index])
	}
	return items
}

// indexedMessages reads the flattened messages of OpenInference and older OpenLLMetry.
func indexedMessages(a attributes, role step.Role, prefixes ...string) []step.Message {
	var messages []step.Message
	for _, prefix := range prefixes {
		for _, item := range a.items(prefix) {
			messages = appendMessage(messages, item.message(role))
		}
		if messages != nil {
			break
		}
	}
	return messages
}

func (f flat) message(role step.Role) step.Message {
	m := step.Message{Role: cmp.Or(readRole(f["role"]), role), Reasoning: f["reasoning"]}
	if f["tool_call_id"] != "" {
		m.Role = step.RoleTool
	}
	addText(&m, f["content"], maxNesting)
	for _, part := range append(f.items("content."), f.items("contents.")...) {
		if part["type"] == "reasoning" {
			m.Reasoning = joinLines(m.Reasoning, part["text"])
		} else {
			m.Text = joinLines(m.Text, part["text"]+part[""])
		}
	}
	if calls := f.items("tool_calls."); calls != nil {
		m.ToolCalls = nil // the same calls may also be among the content's parts
		for _, call := range calls {
			m.ToolCalls = append(m.ToolCalls, step.ToolCall{ID: call["id"], Name: call["name"], Arguments: step.Arguments(call["arguments"])})
		}
	}
	if name := cmp.Or(f["function_call_name"], f["function_call.name"]); name != "" && m.ToolCalls == nil {
		arguments := cmp.Or(f["function_call_arguments_json"], f["function_call.arguments"])
		m.ToolCalls = []step.ToolCall{{Name: name, Arguments: step.Arguments(arguments)}}
	}
	settleResult(&m, f["tool_call_id"], f["name"])
	return m
}
