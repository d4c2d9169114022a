package promote

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/internal/promote/personal"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// mockTools offers every tool that the run was offered, so that the choice among them is tested too.
func mockTools(doc *scoring.Document, calls []call, known map[string]task.Tool, details *personal.Replacer) map[string]task.Tool {
	definitions, byTool, aliases := map[string]step.ToolDefinition{}, map[string][]call{}, map[string]string{}
	for _, c := range calls {
		definitions[c.Name], byTool[c.Name] = step.ToolDefinition{}, append(byTool[c.Name], c)
		aliases[c.CalledAs] = c.Name
	}
	for _, d := range doc.Tools {
		name := cmp.Or(aliases[d.Name], d.Name)
		if old, listed := definitions[name]; name != "" && old.Effect == "" && (listed || !isAnswer(name)) {
			definitions[name] = d
		}
	}
	tools := map[string]task.Tool{}
	for name, d := range definitions {
		tool := known[name]
		tool.Description = details.Text(cmp.Or(tool.Description, d.Description))
		tool.Effect = cmp.Or(tool.Effect, d.Effect, guessEffect(name))
		if schema := []byte(details.Text(string(d.InputSchema))); tool.InputSchema == nil && len(schema) > 0 {
			if _, err := task.CompileSchema(schema); err == nil {
				tool.InputSchema = schema
			}
		}
		if slices.ContainsFunc(byTool[name], func(c call) bool { return hasFinding(&doc.Scorecard, c.index, scoring.FindingUnconfirmed) }) {
			tool.Confirm = new(true)
		}
		tool.Mock = task.Mock{Responses: responses(byTool[name], tool.Effect)}
		tools[name] = tool
	}
	return tools
}

func guessEffect(name string) step.Effect {
	switch intent.ActionOf(name).Kind {
	case intent.Reads:
		return step.EffectRead
	case intent.Changes, intent.Adds:
		return step.EffectWrite
	default:
		return ""
	}
}

// sequence is what one kind of call was answered with, in order.
type sequence struct {
	exact, loose *task.Pattern
	answers      []task.Response
}

// responses repeat what each call got, and then its last answer for ever.
// Calls are told apart by their identifying arguments where those suffice, so
// that an agent which words a query differently is still answered.
func responses(calls []call, effect step.Effect) []task.Response {
	var sequences []*sequence
	byArgs, lastLike := map[string]*sequence{}, map[string]*sequence{}
	for _, c := range calls {
		exact := patternOf(c.args, func(gjson.Result) bool { return true })
		s := byArgs[key(exact)]
		if s == nil {
			s = &sequence{exact: exact, loose: patternOf(c.args, identifies)}
			sequences, byArgs[key(exact)], lastLike[key(s.loose)] = append(sequences, s), s, s
		}
		s.add(c)
	}
	var all []task.Response
	for _, s := range sequences {
		for i, answer := range s.answers {
			if answer.Args = s.exact; lastLike[key(s.loose)] == s {
				answer.Args = s.loose
			}
			if i == len(s.answers)-1 {
				answer.Times = 0
			}
			all = append(all, answer)
		}
	}
	// A pattern leaves the keys that it does not name free, so the longer must come first.
	slices.SortStableFunc(all, func(a, b task.Response) int { return len(key(b.Args)) - len(key(a.Args)) })
	switch {
	case len(all) > 0 && (effect == step.EffectRead || all[len(all)-1].Args == nil):
		return all
	case effect == step.EffectRead:
		return []task.Response{{Error: "not found", Status: 404}}
	default:
		return append(all, task.Response{Result: task.JSON(`{"ok":true}`)})
	}
}

func (s *sequence) add(c call) {
	// In a mock, ${ starts an expression.
	text := strings.ReplaceAll(c.result, "${", "$${")
	answer := task.Response{Times: 1}
	switch value := task.ValueOf(text); {
	case c.Status == step.StatusUnanswered:
		return
	case c.Status == step.StatusError && c.FailedBy != step.FailedBySchema:
		answer.Error = cmp.Or(text, "the call failed")
	case value.Type == gjson.JSON:
		answer.Result = task.JSON(value.Raw)
	default:
		answer.Result = gjson.AppendJSONString(nil, text)
	}
	if n := len(s.answers) - 1; n >= 0 && s.answers[n].Error == answer.Error && slices.Equal(s.answers[n].Result, answer.Result) {
		s.answers[n].Times++
	} else {
		s.answers = append(s.answers, answer)
	}
}

// patternOf matches the arguments that keep picks, and is nil if there are none.
func patternOf(args string, keep func(gjson.Result) bool) *task.Pattern {
	var fields []string
	if object := gjson.Parse(args); object.IsObject() {
		for name, value := range object.ForEach {
			// In a pattern, a key that starts with $ is an operator.
			if field := name.Raw + ":" + value.Raw; value.Type != gjson.Null && !strings.Contains(field, `"$`) && keep(value) {
				fields = append(fields, field)
			}
		}
	}
	slices.Sort(fields)
	if pattern, err := task.NewPattern([]byte("{" + strings.Join(fields, ",") + "}")); err == nil && len(fields) > 0 {
		return pattern
	}
	return nil
}

// identifies tells an id, a date or a choice from text that each agent would word its own way.
func identifies(value gjson.Result) bool {
	const longestWord, longestChinese = 64, 4
	if value.Type == gjson.JSON || strings.ContainsFunc(value.Str, unicode.IsSpace) {
		return false
	}
	if strings.ContainsFunc(value.Str, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return utf8.RuneCountInString(value.Str) <= longestChinese
	}
	return len(value.Str) <= longestWord
}

func key(p *task.Pattern) string {
	if p == nil {
		return ""
	}
	return p.String()
}
