package guard

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/step"
)

// streak is the latest stretch of calls to one tool that brought nothing new. Its zero value is no stretch.
type streak struct {
	tool              string
	arguments, result uint64
	failed            bool
	// identical counts the calls in a row with these arguments that all failed, or all got this result.
	identical int
	// sameError counts the calls in a row that failed with this result, whatever their arguments.
	sameError int
}

func argumentsOf(call *step.ToolCall) uint64 {
	return xxhash.Sum64(step.AppendMaskedArguments(nil, call.Arguments))
}

// isHint knows a result that the guard wrote, however the framework wrapped it.
func isHint(result *step.ToolResult) bool { return strings.Contains(result.Content, step.HintPrefix) }

// after gives the streak once a call has had its result.
func (s streak) after(call *step.ToolCall, result *step.ToolResult) streak {
	now := streak{tool: call.Name, arguments: argumentsOf(call), identical: 1}
	sameCall := s.tool == now.tool && s.arguments == now.arguments
	if sameCall && isHint(result) {
		s.identical++
		return s
	}
	now.failed = result.Failed || step.LooksFailed(result.Content)
	// Two pictures cannot be told from their stand-ins.
	if !now.failed && (step.LooksPending(result.Content) || strings.Contains(result.Content, "[image]")) {
		return streak{}
	}
	now.result = xxhash.Sum64(step.AppendMasked(nil, result.Content))
	if sameCall && s.failed == now.failed && (now.failed || s.result == now.result) {
		now.identical += s.identical
	}
	if now.failed {
		if now.sameError = 1; s.tool == now.tool && s.result == now.result {
			now.sameError += s.sameError
		}
	}
	return now
}

// hintAfter is what to add to the streak's latest result, if anything.
func (c *Config) hintAfter(s streak) string {
	var text string
	switch attempts := max(s.identical, s.sameError); {
	case s.failed && attempts > c.retries():
		text = fmt.Sprintf("You have tried this tool %d times in a row without success. Stop retrying: use another tool or approach, or tell the user what went wrong.", attempts)
	case !s.failed && s.identical >= c.repeats():
		text = fmt.Sprintf("You have made this same call %d times in a row and learned nothing new. Do not repeat it: use the result that you have, take another approach, or tell the user what is in the way.", s.identical)
	}
	if text == "" || c.exempts(s.tool) {
		return ""
	}
	return step.HintPrefix + text
}

// hintInstead is what to answer a call with in its tool's place, if anything.
// A call with other arguments is always let through, since it may be the correction.
func (c *Config) hintInstead(s streak, call *step.ToolCall) string {
	if !alter.SameTool(s.tool, call.Name) || s.arguments != argumentsOf(call) {
		return ""
	}
	s.identical, s.sameError = s.identical+1, 0
	if hint := c.hintAfter(s); hint != "" {
		return hint + " This call was not carried out."
	}
	return ""
}
