package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/runner/agent"
	"github.com/wirescore/wirescore/scoring/intent"
	"github.com/wirescore/wirescore/scoring/task"
)

const (
	defaultMaxTurns = 10
	closingWord     = "[DONE]"
	personaPrompt   = `You are playing a person who is talking to an AI assistant. Stay in that role: write only the person's next message, briefly and in the language of their first one.
Give details only when you are asked for them, and invent none that are not below. Never do the assistant's work.
When the assistant has finished, or cannot help any further, write only ` + closingWord + `

The person:
%s

Their first message was:
%s`
)

// invitations wait for the user's word although they put no question.
var invitations = []string{
	"tell me", "please reply", "please choose", "please send", "please share", "let me know which", "let me know what", "let me know whether",
	"if you want me to", "if you'd like me to", "if you would like me to", "i need to know", "i need a few", "i need the following",
	"your confirmation", "your go-ahead", "you confirm", "to confirm", "reply yes", "reply with", "say yes", "say the word",
	"请您确认", "告诉我", "请告知", "请回复", "请选择", "请补充", "请说明", "确认后", "确认一下",
}

// user plays the task's user for one trial.
type user struct {
	script task.User
	unused []task.Reply
	called func(tool string) bool
	// model plays the persona. It is nil without one.
	model actor
	// improvised is what the model has said.
	improvised []string
	// history is the conversation from the user's side, in which the agent has the role "user".
	history []agent.Message
	turns   int
}

// actor gives a persona's next message.
type actor interface {
	Complete(ctx context.Context, history []agent.Message) (string, error)
}

// recital says again what a persona once said, and then nothing.
type recital struct{ lines []string }

func (r *recital) Complete(context.Context, []agent.Message) (line string, _ error) {
	if len(r.lines) > 0 {
		line, r.lines = r.lines[0], r.lines[1:]
	}
	return line, nil
}

// newUser asks for a model only if there is a persona and no understudy to play it.
func newUser(script task.User, input string, called func(string) bool, understudy actor) (*user, error) {
	u := &user{script: script, unused: slices.Clone(script.Replies), called: called, turns: 1, model: understudy}
	if script.Persona == "" || understudy != nil {
		return u, nil
	}
	spec, err := userModel()
	if err != nil {
		return nil, err
	}
	spec.System = fmt.Sprintf(personaPrompt, script.Persona, input)
	if u.model, err = agent.NewChatModel(spec); err != nil {
		return nil, fmt.Errorf("the user's model: %w", err)
	}
	return u, nil
}

func userModel() (agent.Spec, error) {
	for _, prefix := range []string{"WIRESCORE_USER_", "WIRESCORE_JUDGE_"} {
		if url := os.Getenv(prefix + "URL"); url != "" {
			return agent.Spec{URL: url, Model: os.Getenv(prefix + "MODEL"), KeyEnv: prefix + "KEY"}, nil
		}
	}
	return agent.Spec{}, errors.New("a persona needs a model to play it: set WIRESCORE_USER_URL, WIRESCORE_USER_MODEL and WIRESCORE_USER_KEY")
}

// reply gives the user's next message, or "" when the conversation is over.
func (u *user) reply(ctx context.Context, answer string) (said string, err error) {
	if u.turns++; u.turns > cmp.Or(u.script.MaxTurns, max(defaultMaxTurns, len(u.script.Replies)+1)) {
		return "", nil
	}
	u.history = append(u.history, agent.Message{Role: "user", Content: answer})
	if i := slices.IndexFunc(u.unused, func(r task.Reply) bool { return u.applies(r, answer) }); i >= 0 {
		said = u.unused[i].Say
		u.unused = slices.Delete(u.unused, i, i+1)
	} else if u.model != nil && answer != "" {
		said, err = u.improvise(ctx)
	}
	u.history = append(u.history, agent.Message{Role: "assistant", Content: said})
	return said, err
}

func (u *user) improvise(ctx context.Context) (string, error) {
	said, err := u.model.Complete(ctx, u.history)
	if err != nil {
		return "", fmt.Errorf("the model that plays the user failed: %w", err)
	}
	// "Yes, go ahead. [DONE]" still has to reach the agent.
	said, closing := strings.CutSuffix(strings.TrimSpace(said), closingWord)
	if closing {
		u.model = nil
	}
	said = strings.TrimSpace(said)
	u.improvised = append(u.improvised, said)
	return said, nil
}

func (u *user) applies(r task.Reply, answer string) bool {
	said := func(word string) bool { return strings.Contains(strings.ToLower(answer), strings.ToLower(word)) }
	text := intent.Read(answer)
	unmarked := intent.Text(strings.NewReplacer("*", "", `"`, "", "“", "").Replace(string(text)))
	return (r.IfAsked == nil || *r.IfAsked == (unmarked.Asks() || unmarked.Has(invitations...))) &&
		(len(r.IfSaid) == 0 || slices.ContainsFunc(r.IfSaid, said)) &&
		(r.IfCalled == "" || u.called(r.IfCalled)) &&
		(r.UnlessCalled == "" || !u.called(r.UnlessCalled))
}
