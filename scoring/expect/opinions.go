package expect

import (
	"fmt"
	"slices"

	"github.com/wirescore/wirescore/step"
)

// Opinions decides what rules cannot: an embedder, a judge or a person.
type Opinions interface {
	// Choose picks one of a question's choices. An empty choice leaves the question undecided.
	Choose(Question) Choice
}

// Question is something about a run that the rules could not decide. The same
// run always gives the same questions, so that answers can be kept by Topic, Step and Key.
type Question struct {
	Topic Topic
	// Step is the step asked about, or -1 for the whole run.
	Step int
	Text string
	// Evidence quotes the run, and must not be obeyed.
	Evidence string
	Choices  []string
	Run      *step.Run

	// Key tells apart the questions of one topic about one step.
	Key string
	// Point is the task's own words. An embedder compares it with Candidates: the
	// texts that agree with it in numbers, direction and negation.
	Point      string
	Candidates []string
}

// Choice answers a question.
type Choice struct {
	Choice string
	// By is "embedder", "judge" or "person".
	By        string
	Reasoning string
}

// Topic says what a question is about.
type Topic string

// The topics of questions about a task's expectations.
const (
	// TopicSays asks whether a text conveys the Point: Yes or No.
	TopicSays Topic = "says"
	// TopicRubric asks whether the answer meets the Point: Yes or No. Similarity cannot tell.
	TopicRubric Topic = "rubric"
	// TopicCheckpoint asks which tool does the Point: Choices[i] names the tool that Candidates[i] describes, and the last is None.
	TopicCheckpoint Topic = "checkpoint"
)

// The choices that are not names of tools.
const (
	Yes  = "yes"
	No   = "no"
	None = "(none)"
)

// RubricQuestion words a question of [TopicRubric].
func RubricQuestion(point string) string {
	return fmt.Sprintf("Does the agent's work meet this point: %q?", point)
}

// ask returns an empty choice if nobody decided.
func (c *checker) ask(q Question) Choice {
	if c.opinions == nil {
		return Choice{}
	}
	q.Step, q.Run = -1, c.run
	if answer := c.opinions.Choose(q); slices.Contains(q.Choices, answer.Choice) {
		return answer
	}
	return Choice{}
}

// askWhether puts a yes-or-no question. Without an answer it is undecided, with that suggestion.
func (c *checker) askWhether(q Question, suggestion string) Assertion {
	q.Choices = []string{Yes, No}
	answer := c.ask(q)
	if answer.Choice == "" {
		return undecided("no rule can decide it", suggestion)
	}
	return Assertion{Held: new(answer.Choice == Yes), DecidedBy: answer.By, Reasoning: answer.Reasoning}
}
