package expect

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/scoring/phrase"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// subject is what is searched: the agent's answers, a file or a value.
type subject struct {
	name     string
	passages []passage
	// incomplete means that some of it was not seen, so that nothing can be called absent.
	incomplete bool
	// offWire is one cause of that: the agent may have given an answer that no model call shows.
	offWire bool
}

type passage struct {
	text string
	step *int
	read *phrase.Text
}

func (p *passage) words() *phrase.Text {
	if p.read == nil {
		p.read = phrase.Read(task.Prose(p.text))
	}
	return p.read
}

func (s *subject) last() passage {
	if len(s.passages) == 0 {
		return passage{}
	}
	return s.passages[len(s.passages)-1]
}

func (s *subject) texts() []string {
	texts := make([]string, len(s.passages))
	for i, p := range s.passages {
		texts[i] = p.text
	}
	return texts
}

// lacks is the verdict on something that was looked for and not found.
func (s *subject) lacks(format string, args ...any) Assertion {
	if s.offWire {
		return undecided("the run ended on a tool call, so "+s.name+" may not have crossed the wire", "Use 'wirescore eval', which reads what the agent prints.")
	}
	if s.incomplete {
		return undecided("part of "+s.name+" was not captured", "Score a complete run.")
	}
	if len(s.passages) == 0 {
		return failed(nil, "the agent gave no answer")
	}
	return failed(s.last().step, "%s %s", s.name, fmt.Sprintf(format, args...))
}

// answers are what the agent told the user over all turns, without its asides
// while calling tools. What the runner received is the last word, and in a run
// of one turn the only one.
func (c *checker) answers() *subject {
	if c.said != nil {
		return c.said
	}
	s, steps := &subject{name: "the answer", incomplete: c.run.Partial}, c.run.Steps
	// spoke holds each thread's last passage while an action in its text may still follow.
	spoke, turns := map[int]int{}, map[int]int{}
	var nested nesting
	for i := range steps {
		st := &steps[i]
		if nested.holds(st) {
			continue
		}
		if at, ok := spoke[st.Thread]; ok && st.Via == step.ViaText {
			s.passages[at].text = ""
		}
		delete(spoke, st.Thread)
		if st.NewTurn || slices.ContainsFunc(st.Input, func(m step.Message) bool { return m.Role == step.RoleUser }) {
			turns[st.Thread]++
		}
		switch {
		case st.Status == step.StatusError:
		case st.Kind == step.KindTool && carriesAnswer(st):
			s.passages = append(s.passages, passage{text: answerIn(st.Arguments), step: &i})
		case st.Kind == step.KindLLM && len(st.ToolCalls) == 0:
			spoke[st.Thread], s.incomplete = len(s.passages), s.incomplete || st.Capture != ""
			s.passages = append(s.passages, passage{text: st.Text, step: &i})
		}
	}
	s.passages = slices.DeleteFunc(s.passages, func(p passage) bool { return strings.TrimSpace(p.text) == "" })
	if output := strings.TrimSpace(c.run.Output); output != "" {
		last := passage{text: output, step: s.last().step}
		s.passages = append(slices.DeleteFunc(s.passages, func(p passage) bool {
			return turns[steps[*p.step].Thread] <= 1 || strings.Contains(output, strings.TrimSpace(p.text))
		}), last)
	} else if code := c.run.ExitCode; code != nil && *code == 0 && len(steps) > 0 {
		s.endWithCall(&steps[len(steps)-1], len(steps)-1)
	}
	c.said = s
	return s
}

// endWithCall allows for an agent that exited well after a tool call. Its answer is
// then the call's arguments, a result that no model was shown, or a value that code computed.
func (s *subject) endWithCall(last *step.Step, index int) {
	switch {
	case last.Kind != step.KindTool || last.Status == step.StatusError:
	case carriesAnswer(last):
		s.offWire = last.Via == step.ViaText && gjson.GetBytes(last.Arguments, "code").Exists()
	case isStructuredOutput(last):
		s.passages = append(s.passages, passage{text: answerIn(last.Arguments), step: &index})
	default:
		s.offWire = true
	}
	s.incomplete = s.incomplete || s.offWire
}

// isStructuredOutput knows a call that needed no result, or is named after a class.
func isStructuredOutput(s *step.Step) bool {
	initial, _ := utf8.DecodeRuneInString(s.Name)
	return !s.Observed && (s.Status == step.StatusOK && s.Result == "" || s.Status == step.StatusUnanswered && unicode.IsUpper(initial))
}

// nesting finds the threads that run within another thread's tool call, as
// sub-agents and summarisers do. They speak to the agent, not to the user.
type nesting struct {
	// outer is the tool call that ends last, of those so far.
	outer       *step.Step
	beganInside map[int]bool
}

// holds must be given each step, in order.
func (n *nesting) holds(s *step.Step) bool {
	inside := n.outer != nil && n.outer.Thread != s.Thread && s.Start.Before(n.outer.End)
	if n.beganInside == nil {
		n.beganInside = map[int]bool{}
	}
	if _, begun := n.beganInside[s.Thread]; !begun {
		n.beganInside[s.Thread] = inside
	}
	if s.Kind == step.KindTool && (n.outer == nil || s.End.After(n.outer.End)) {
		n.outer = s
	}
	return inside && n.beganInside[s.Thread]
}

func carriesAnswer(s *step.Step) bool {
	action := intent.ActionOf(s.Name)
	return action.Kind == intent.Answers && !action.HandsOver
}

// answerIn unwraps {"answer": "…"}. Structured answers stay JSON.
func answerIn(arguments []byte) string {
	value := task.ValueOf(string(arguments))
	if members := value.Map(); len(members) == 1 {
		for _, only := range members {
			if only.Str != "" {
				return only.Str
			}
		}
	}
	return value.String()
}

func (c *checker) onAnswers(test func(*subject) Assertion) Assertion {
	if c.run.ContentOmitted {
		return withoutContent()
	}
	return test(c.answers())
}

// find applies the rules alone.
func find(s *subject, p task.Phrase) *passage {
	for _, option := range p.AnyOf {
		if found := find(s, option); found != nil {
			return found
		}
	}
	wanted := phrase.Compile(p.Text)
	for i := range s.passages {
		passage := &s.passages[i]
		if p.Regex != nil && p.Regex.MatchString(passage.text) || p.Text != "" && wanted.In(passage.words()) ||
			p.Exact != "" && (strings.Contains(p.Exact, `"`) && strings.Contains(passage.text, p.Exact) || passage.words().HasExactly(p.Exact)) {
			return passage
		}
	}
	return nil
}

func (c *checker) contains(s *subject, p task.Phrase) Assertion {
	if found := find(s, p); found != nil {
		return held(found.step)
	}
	concepts := p.Concepts()
	if len(concepts) == 0 || len(s.passages) == 0 {
		return s.lacks("lacks %s, and reads: %s", p.String(), clip(strings.TrimSpace(s.last().text)))
	}
	opinions := make([]Assertion, len(concepts))
	for i, concept := range concepts {
		if opinions[i] = c.conveys(s, concept); opinions[i].Failed() {
			opinions[i].Step, opinions[i].Detail = s.last().step, fmt.Sprintf("%s does not convey %q", s.name, concept)
		}
	}
	return some(opinions)
}

func (c *checker) conveys(s *subject, concept string) Assertion {
	q := Question{Topic: TopicSays, Key: s.name + ": " + concept, Point: concept}
	if c.opinions != nil {
		q.Text, q.Evidence = fmt.Sprintf("Does %s convey %q, in these or other words?", s.name, concept), strings.Join(s.texts(), "\n\n")
		wanted := phrase.Compile(concept)
		for i := range s.passages {
			q.Candidates = append(q.Candidates, wanted.Candidates(s.passages[i].words())...)
		}
	}
	return c.askWhether(q, "Configure an embedder or a judge, list other wordings under any_of, or write it as {exact: …}.")
}

// omits holds unless the words are found, or an opinion finds their meaning.
func (c *checker) omits(s *subject, p task.Phrase) Assertion {
	said := c.contains(s, p)
	switch {
	case said.Held != nil && *said.Held:
		said.Held, said.Detail = new(false), fmt.Sprintf("%s says %q", s.name, p.String())
		return said
	case s.incomplete:
		return s.lacks("")
	}
	return Assertion{Held: new(true), DecidedBy: said.DecidedBy, Reasoning: said.Reasoning}
}

func (c *checker) meets(s *subject, point string) Assertion {
	verdict := c.askWhether(Question{
		Topic: TopicRubric, Key: point, Point: point, Evidence: strings.Join(s.texts(), "\n\n"),
		Text: RubricQuestion(point),
	}, "Configure a judge, or decide it in review.")
	if verdict.Failed() {
		verdict.Step, verdict.Detail = s.last().step, fmt.Sprintf("the answer does not meet %q", point)
	}
	return verdict
}
