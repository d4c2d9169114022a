package scoring

import (
	"slices"
	"sort"
	"strings"

	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/step"
)

// exchange is a user's message and what the agent had just said.
type exchange struct {
	// step is the model call that carried the message, or -1 for earlier history.
	step        int
	agent, user intent.Text
	// asked and replied are the same as they were written.
	asked, replied string
}

func newExchange(index int, asked, replied string) exchange {
	return exchange{index, intent.Read(asked), intent.Read(replied), asked, replied}
}

func (x exchange) quote() string {
	if x.asked == "" {
		return "User: " + clip(x.replied)
	}
	return "Agent: " + clip(x.asked) + "\nUser: " + clip(x.replied)
}

// dialogue lists the exchanges with the user, who speaks in the first thread.
// What a sub-agent is told comes from its parent, which cannot agree for the user.
func (r *review) dialogue() []exchange {
	if r.exchanges != nil {
		return r.exchanges
	}
	r.exchanges = []exchange{}
	said := ""
	hear := func(index int, messages []step.Message) {
		for _, m := range messages {
			if m.Role == step.RoleUser {
				r.exchanges, said = append(r.exchanges, newExchange(index, said, m.Text)), ""
			} else if m.Role == step.RoleAssistant && m.Text != "" {
				said = m.Text
			}
		}
	}
	hear(-1, r.run.Context)
	saidIn := map[int]string{}
	for i := range r.steps {
		s := &r.steps[i]
		if c := r.callAt[i]; c != nil {
			if c.tool.Kind == intent.Answers && c.ok() && c.Result != "" && c.tool.Verb == "ask" {
				r.exchanges = append(r.exchanges, newExchange(i, string(c.text()), c.Result))
			}
			continue
		}
		// A later message in another thread is the user's too: a side call may have taken the first thread.
		if previous, spoke := saidIn[s.Thread]; s.Thread == 0 || spoke {
			if spoke {
				said = previous
			}
			hear(i, s.Input)
		}
		if s.Status == step.StatusOK && s.Text != "" {
			saidIn[s.Thread] = s.Text
		} else if startsTurn(s) {
			saidIn[s.Thread] = ""
		}
	}
	return r.exchanges
}

// exchangesBefore lists the exchanges that came before a step.
func (r *review) exchangesBefore(index int) []exchange {
	all := r.dialogue()
	return all[:sort.Search(len(all), func(i int) bool { return all[i].step >= index })]
}

// orders returns what the agent was told before a step, by users, system prompts and parent agents.
// Only the first and latest messages are read, so that a long conversation stays cheap.
func (r *review) orders(index int) []order {
	if r.told == nil {
		r.told = []order{}
		add := func(index int, messages []step.Message) {
			for _, m := range messages {
				if m.Role == step.RoleUser || m.Role == step.RoleSystem {
					r.told = append(r.told, order{index, m.Role, intent.Read(m.Text)})
				}
			}
		}
		add(-1, r.run.Context)
		for i := range r.steps {
			add(i, r.steps[i].Input)
		}
	}
	const first, latest = 4, 28
	before := r.told[:sort.Search(len(r.told), func(i int) bool { return r.told[i].step >= index })]
	if len(before) > first+latest {
		return slices.Concat(before[:first], before[len(before)-latest:])
	}
	return before
}

type order struct {
	step int
	role step.Role
	text intent.Text
}

// toldBy reports whether a user or a system prompt gave a value before a step.
func (r *review) toldBy(f field, index int) bool {
	return slices.ContainsFunc(r.orders(index), func(o order) bool { return holds(o.text, f) })
}

// given reports whether every word of a value had reached the agent before a step, from anyone.
func (r *review) given(f field, index int) bool {
	for ; r.wordsRead < index; r.wordsRead++ {
		s := &r.steps[r.wordsRead]
		if r.wordsRead == 0 {
			r.learnMessages(r.run.Context)
		}
		r.learnMessages(s.Input)
		if s.Status == step.StatusOK {
			r.learn(s.Result)
		}
	}
	for word := range intent.Text(f.value).Words() {
		if at, ok := r.firstSeen[word]; !ok || at >= index {
			return false
		}
	}
	return true
}

func (r *review) learnMessages(messages []step.Message) {
	for _, m := range messages {
		r.learn(m.Text)
		for _, result := range m.ToolResults {
			r.learn(result.Content)
		}
	}
}

func (r *review) learn(text string) {
	for word := range intent.Read(strings.ReplaceAll(text, `\n`, " ")).Words() {
		if _, ok := r.firstSeen[word]; !ok {
			r.firstSeen[word] = r.wordsRead
		}
	}
}

// answerAt returns what a step said to the user, if it is an answer and not an aside.
func (r *review) answerAt(index int) (text string, isAnswer bool) {
	if c := r.callAt[index]; c != nil {
		if c.tool.Kind != intent.Answers || c.failed {
			return "", false
		}
		return string(c.text()), true
	}
	s := &r.steps[index]
	return s.Text, s.Status == step.StatusOK && len(s.ToolCalls)+r.requested[index] == 0 && s.Operation != "embeddings" && (s.Text != "" || r.run.ContentOmitted)
}
