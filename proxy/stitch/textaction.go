package stitch

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/wirescore/wirescore/step"
)

// interpreter names a code action that is more than one call of a known tool.
const interpreter = "python_interpreter"

// lesson is what a prompt teaches the model about acting through plain text.
type lesson struct {
	actions bool
	code    bool
	// functions are the tools that code may call, with the names of their parameters.
	functions map[string][]string
}

func (l lesson) taught() bool { return l.actions || l.code }

func lessonIn(prompt string) lesson {
	var l lesson
	observes := strings.Contains(prompt, "Observation")
	l.actions = strings.Contains(prompt, "Action Input") || strings.Contains(prompt, "action_input") ||
		observes && strings.Contains(prompt, "Action:")
	if l.code = observes && strings.Contains(prompt, "final_answer("); l.code {
		l.functions = functionsIn(prompt)
	}
	return l
}

// functionsIn reads the Python signatures by which a prompt describes tools.
func functionsIn(prompt string) map[string][]string {
	functions := map[string][]string{"final_answer": {"answer"}}
	for line := range strings.Lines(prompt) {
		signature, isFunction := strings.CutPrefix(strings.TrimSpace(line), "def ")
		name, rest, _ := strings.Cut(signature, "(")
		parameters, _, closed := strings.Cut(rest, ")")
		if !isFunction || !closed {
			continue
		}
		functions[name] = nil
		for parameter := range strings.SplitSeq(parameters, ",") {
			functions[name] = append(functions[name], leadingName(strings.TrimSpace(parameter)))
		}
	}
	return functions
}

// textAction finds the tool call in a reply that has no native ones.
func (l lesson) textAction(text string) (step.ToolCall, bool) {
	if l.code {
		if code := codeIn(text); code != "" {
			return l.codeAction(code), true
		}
	}
	if before, input, ok := cutAtLabel(text, "Action Input:"); ok {
		_, name, _ := cutAtLabel(before, "Action:")
		name, _, _ = strings.Cut(strings.TrimSpace(name), "\n")
		name = strings.Trim(name, "*`\"'[] \r")
		input, _, _ = cutAtLabel(input, "Observation:") // the model may run on and imagine one
		return step.ToolCall{Name: name, Arguments: actionInput(input)}, isAction(name)
	}
	if l.actions {
		return blobAction(text)
	}
	return step.ToolCall{}, false
}

func isAction(name string) bool {
	const longestName = 128
	switch strings.ToLower(name) {
	case "", "none", "n/a", "final answer":
		return false
	}
	return len(name) <= longestName
}

// cutAtLabel cuts text at the first label that starts a line, in bold or not.
func cutAtLabel(text, label string) (before, after string, found bool) {
	for at := 0; ; {
		i := strings.Index(text[at:], label)
		if i < 0 {
			return text, "", false
		}
		before, at = strings.TrimRight(text[:at+i], " \t*"), at+i+len(label)
		if before == "" || strings.HasSuffix(before, "\n") {
			return before, strings.TrimPrefix(text[at:], "**"), true
		}
	}
}

func actionInput(input string) json.RawMessage {
	input = strings.TrimSpace(strings.TrimPrefix(strings.Trim(strings.TrimSpace(input), "`"), "json"))
	if strings.HasPrefix(input, "{") {
		if value, _, ok := pythonLiteral(input); ok {
			return value
		}
	}
	return step.Arguments(input)
}

// blobAction reads an action written as one JSON object.
func blobAction(text string) (step.ToolCall, bool) {
	_, after, labelled := cutAtLabel(text, "Action:")
	if labelled {
		text = after
	}
	blob := gjson.Parse(text[max(strings.IndexByte(text, '{'), 0):])
	name, input := blob.Get("action"), blob.Get("action_input")
	if labelled && !name.Exists() {
		name, input = blob.Get("name"), blob.Get("arguments")
	}
	return step.ToolCall{Name: name.Str, Arguments: step.Arguments(input.Raw)}, input.Exists() && isAction(name.Str)
}

// codeIn allows for a missing end, since the closing tag is usually a stop sequence.
func codeIn(text string) string {
	for _, fence := range [...][2]string{{"<code>", "</code>"}, {"```python", "```"}, {"```py", "```"}} {
		if _, code, ok := strings.Cut(text, fence[0]); ok {
			code, _, _ = strings.Cut(code, fence[1])
			return strings.TrimSpace(code)
		}
	}
	return ""
}

// codeAction names the step after the tool where the code calls just one, once, with plain values.
func (l lesson) codeAction(code string) step.ToolCall {
	var call step.ToolCall
	calls := 0
	for name, parameters := range l.functions {
		for _, rest := range callsOf(code, name) {
			calls++
			call = step.ToolCall{Name: name, Arguments: pythonArguments(rest, parameters)}
		}
	}
	if calls != 1 || call.Arguments == nil && !isFinalAnswer(call.Name) {
		call = step.ToolCall{Name: interpreter}
	}
	if call.Arguments == nil {
		call.Arguments, _ = sjson.SetBytes(nil, "code", code) // a fixed, valid path cannot fail
	}
	return call
}

// callsOf returns what follows the opening bracket of each call of a function.
func callsOf(code, name string) []string {
	var calls []string
	for at := 0; ; {
		i := strings.Index(code[at:], name+"(")
		if i < 0 {
			return calls
		}
		start := at + i
		at = start + len(name) + 1
		if start == 0 || !isNameByte(code[start-1]) && code[start-1] != '.' {
			calls = append(calls, code[at:])
		}
	}
}

// isFinalAnswer names the tools through which frameworks take the answer. No result comes back.
func isFinalAnswer(name string) bool {
	return name == "final_answer" || name == "structured_output" || strings.HasPrefix(name, "final_result")
}

// isBoilerplate knows the user messages that frameworks add to tool results:
// attachments, and reminders to the model.
func isBoilerplate(text string) bool {
	text = strings.TrimSpace(text)
	for _, start := range [...]string{"Analyze the tool result.", "This is file ", "Now it's time you MUST give", "Now proceed and carry out this plan."} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return text == "" || strings.HasPrefix(text, "<system-reminder>") && strings.HasSuffix(text, "</system-reminder>")
}

// isFeedback knows the user message with which pydantic-ai rejects an answer.
func isFeedback(text string) bool {
	return strings.HasPrefix(text, "Your previous response failed the application's validation") || strings.HasPrefix(text, "Validation feedback:")
}

// asObservation reads a user message that a framework wrote to report on a call.
func asObservation(text string) (result step.ToolResult, ok bool) {
	text = strings.TrimSpace(text)
	if rest, has := strings.CutPrefix(text, "Call id: "); has {
		_, text, _ = strings.Cut(rest, "\n")
	}
	if rest, has := strings.CutPrefix(text, "Observation:"); has {
		return step.ToolResult{Content: strings.TrimSpace(rest)}, true
	}
	if rest, has := strings.CutPrefix(text, "Error:\n"); has {
		rest, _, _ = strings.Cut(rest, "\nNow let's retry:")
		return step.ToolResult{Content: strings.TrimSpace(rest), Failed: true}, true
	}
	return step.ToolResult{Content: text}, false
}

// observationIn finds the report that a framework appended to a reply or a scratchpad.
func observationIn(text string) string {
	for _, label := range [...]string{"Observation:", "Error:\n"} {
		if _, after, ok := cutAtLabel(text, label); ok {
			return label + strings.TrimSuffix(strings.TrimRight(after, " \r\n"), "\nThought:")
		}
	}
	return ""
}
