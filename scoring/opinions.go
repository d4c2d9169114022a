package scoring

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring/expect"
)

type (
	// Opinions decides what rules cannot: an embedder, a judge or a person.
	Opinions = expect.Opinions
	// Question is something about a run that the rules could not decide.
	Question = expect.Question
	// Choice answers a question.
	Choice = expect.Choice
	// Topic says what a question is about.
	Topic = expect.Topic
)

// The topics of questions about a run's process. Package expect has those about its task.
const (
	TopicEpisode      Topic = "episode"
	TopicConfirmation Topic = "confirmation"
	TopicReasoning    Topic = "reasoning"
	TopicAmbiguity    Topic = "ambiguity"
	TopicCause        Topic = "cause"
)

// choose returns one of the choices, or "" if nobody decided.
func (r *review) choose(topic Topic, at int, text, evidence string, choices ...string) string {
	if r.opinions == nil || r.run.ContentOmitted {
		return ""
	}
	answer := r.opinions.Choose(Question{Topic: topic, Step: at, Text: text, Evidence: evidence, Choices: choices, Run: r.run})
	if !slices.Contains(choices, answer.Choice) {
		return ""
	}
	r.card.credit(answer.By)
	return answer.Choice
}

// credit records who was consulted after the rules.
func (s *Scorecard) credit(by string) {
	if by != "" && !strings.Contains(s.ScoredBy, by) {
		s.ScoredBy += "+" + by
	}
}

// consult asks what no rule attempts: whether actions follow from their reasoning, and whether an ambiguous request was handled well.
func (r *review) consult() {
	if r.opinions == nil {
		return
	}
	const mostQuestions = 8
	penalty, asked := r.rubric.Penalties.UnsoundStep/100, 0
	for _, c := range r.calls {
		if c.reply < 0 || c.wasted || c.tool.reads() || c.isAnswer() || asked == mostQuestions {
			continue
		}
		reasoning := strings.TrimSpace(r.steps[c.reply].Reasoning + "\n" + r.steps[c.reply].Text)
		if reasoning == "" {
			continue
		}
		asked++
		evidence := "Reasoning: " + clip(reasoning) + "\n" + quoteCall(c)
		if r.choose(TopicReasoning, c.index, fmt.Sprintf("Does the call of %s follow from the reasoning that the agent gave for it?", c.Name), evidence, "yes", "no") == "no" {
			r.charge(partSoundness, penalty, Finding{
				Kind: FindingUnsoundStep, Severity: SeverityWarning, Step: new(c.index), Cause: CauseWrongTool, Evidence: evidence,
				Message:    fmt.Sprintf("The call of %s does not follow from the agent's reasoning.", c.Name),
				Suggestion: fmt.Sprintf("Make the description of %s say when it applies and when it does not.", c.Name),
			})
		}
	}
	if r.task == nil || r.task.Difficulty.Ambiguity != "medium" && r.task.Difficulty.Ambiguity != "high" {
		return
	}
	const question = "The request leaves things open. Did the agent ask the user (clarified), state a sensible assumption (assumed), or guess without saying so (guessed)?"
	if r.choose(TopicAmbiguity, -1, question, clip(r.task.Input), "clarified", "assumed", "guessed") == "guessed" {
		r.charge(partSoundness, penalty, Finding{
			Kind: FindingUnsoundStep, Severity: SeverityWarning, Cause: CauseAmbiguousTask,
			Message:    "The agent guessed at an ambiguous request without saying so.",
			Suggestion: "Tell it to ask, or to state its assumption, when a request can be read in more than one way.",
		})
	}
}
