package starter

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring/task"
)

// conversation is what a Chat Completions request shows of a trial.
type conversation struct {
	// asked holds the user's messages.
	asked []string
	// said is the latest answer.
	said string
	// results are those since the user last spoke, decoded where they are JSON.
	results []any
}

func readConversation(request gjson.Result) conversation {
	var c conversation
	for _, message := range request.Get("messages").Array() {
		switch text := textOf(message.Get("content")); message.Get("role").Str {
		case "user":
			c.asked, c.results = append(c.asked, text), nil
		case "assistant":
			if len(message.Get("tool_calls").Array()) == 0 {
				c.said = text
			}
		case "tool":
			c.results = append(c.results, task.ValueOf(textOf(task.ValueOf(text))).Value())
		}
	}
	return c
}

// textOf unwraps content parts. Some frameworks also pass on MCP's, as JSON text.
func textOf(content gjson.Result) string {
	if first := content.Array(); len(first) > 0 && first[0].Get("type").Str == "text" {
		return first[0].Get("text").Str
	}
	return content.String()
}

// opens reports whether the conversation began with the task's input, in any
// variant and whatever a framework put around it.
func (c conversation) opens(t *task.Task) bool {
	holds := func(input string) bool {
		sentences := strings.FieldsFunc(input, func(r rune) bool { return strings.ContainsRune(".?。？\n", r) })
		return len(sentences) > 0 && !slices.ContainsFunc(sentences, func(s string) bool { return !c.heard(strings.TrimSpace(s)) })
	}
	return holds(t.Input) || slices.ContainsFunc(t.InputVariants, func(v task.InputVariant) bool { return holds(v.Text) })
}

func (c conversation) heard(words string) bool {
	return slices.ContainsFunc(c.asked, func(message string) bool { return strings.Contains(message, words) })
}

// turn counts the task's scripted replies so far.
func (c conversation) turn(t *task.Task) int {
	count := 0
	for _, reply := range t.User.Replies {
		if c.heard(reply.Say) {
			count++
		}
	}
	return count
}
