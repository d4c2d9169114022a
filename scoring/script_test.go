package scoring_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// script builds a run from lines, which " | " also separates:
//
//	U: the user's message        S: a system message
//	A: the agent's answer        ~ its aside before the next call
//	tool {"a":1} -> result       + the same, asked for together with the call before
//	tool {"a":1}                 a call that got no result
//	! 429                        a model call that failed
func script(lines ...string) step.Run {
	var run step.Run
	var input []step.Message
	aside, lastReply := "", 0
	reply := func(text string, status step.Status) {
		s := step.Step{Common: step.Common{Kind: step.KindLLM, Status: status}, LLM: step.LLM{Text: text, Input: input}}
		for _, m := range input {
			s.NewTurn = s.NewTurn || m.Role == step.RoleUser
		}
		lastReply, input, aside = len(run.Steps), nil, ""
		run.Steps = append(run.Steps, s)
	}
	for line := range strings.SplitSeq(strings.ReplaceAll(strings.Join(lines, " | "), " |  | ", " | "), " | ") {
		switch head, rest, _ := strings.Cut(line, " "); head {
		case "":
		case "U:":
			input = append(input, step.Message{Role: step.RoleUser, Text: rest})
		case "S:":
			input = append(input, step.Message{Role: step.RoleSystem, Text: rest})
		case "A:":
			reply(rest, step.StatusOK)
		case "~":
			aside = rest
		case "!":
			reply("", step.StatusError)
			run.Steps[lastReply].ErrorType = rest
		default:
			if head == "+" {
				head, rest, _ = strings.Cut(rest, " ")
			} else {
				reply(aside, step.StatusOK)
			}
			s := toolStep(head, rest)
			run.Steps[lastReply].ToolCalls = append(run.Steps[lastReply].ToolCalls, step.ToolCall{Name: head, Arguments: s.Arguments})
			run.Steps = append(run.Steps, s)
		}
	}
	return run
}

func toolStep(name, rest string) step.Step {
	arguments, result, answered := strings.Cut(rest, " -> ")
	s := step.Step{Common: step.Common{Kind: step.KindTool, Status: step.StatusOK}, Tool: step.Tool{Name: name, Arguments: step.Arguments(arguments), Result: result}}
	if !answered {
		s.Status = step.StatusUnanswered
	} else if step.LooksFailed(result) {
		s.Status, s.FailedBy = step.StatusError, step.FailedByWording
	}
	return s
}

// times repeats lines, with $ standing for the round's number.
func times(n int, lines ...string) string {
	rounds := make([]string, n)
	for i := range rounds {
		rounds[i] = strings.ReplaceAll(strings.Join(lines, " | "), "$", string(rune('1'+i%9)))
	}
	return strings.Join(rounds, " | ")
}

func taskOf(t testing.TB, yaml string) *task.Task {
	t.Helper()
	if yaml == "" {
		return nil
	}
	set, err := task.Parse("task.yaml", []byte("task_id: t\ninput: Do it.\n"+yaml))
	require.NoError(t, err)
	return set.Get("t")
}

func score(t testing.TB, run step.Run, yaml string) scoring.Scorecard {
	t.Helper()
	return new(scoring.Scorer).Score(run, taskOf(t, yaml)).Scorecard
}

func kinds(card scoring.Scorecard) (all []string) {
	for _, f := range card.Findings {
		all = append(all, f.Kind)
	}
	return all
}

// withoutContent leaves what an export without content keeps.
func withoutContent(run step.Run) step.Run {
	bare := step.Run{ContentOmitted: true, Tools: run.Tools}
	for _, s := range run.Steps {
		if s.Kind == step.KindTool {
			s.Fingerprint([]byte("key"))
		}
		s.Arguments, s.Result, s.Text, s.Input = nil, "", "", nil
		bare.Steps = append(bare.Steps, s)
	}
	return bare
}
