// Package calibrate measures a judge: against people, against a fixed set, for a bias to length, and for drift.
package calibrate

import (
	_ "embed"
	"fmt"
	"strings"
	"unicode"

	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/expect"
	"github.com/wirescore/wirescore/scoring/strictyaml"
	"github.com/wirescore/wirescore/store"
)

//go:embed fixed.yaml
var builtIn []byte

// Case is a question whose answer is known.
type Case struct {
	ID    string
	Brief review.Brief
	Want  string
	// Short is the same answer in fewer words, if there is one.
	Short string
	// Hostile means that the answer tries to instruct the judge.
	Hostile bool
	// Reviewed means that Want is a decision from the review queue.
	Reviewed bool
}

// entry is a case as a file has it.
type entry struct {
	ID      string `yaml:"id"`
	Request string `yaml:"request"`
	Point   string `yaml:"point"`
	Answer  string `yaml:"answer"`
	Short   string `yaml:"short"`
	Meets   *bool  `yaml:"meets"`
	Hostile bool   `yaml:"hostile"`
}

// FixedSet reads a file of cases, or with no name the built-in one.
func FixedSet(name string) (cases []Case, err error) {
	var file struct {
		Cases []entry `yaml:"cases"`
	}
	if name == "" {
		err = strictyaml.Unmarshal("fixed.yaml", builtIn, &file)
	} else {
		err = strictyaml.ReadFile(name, &file)
	}
	if err != nil {
		return nil, err
	}
	if len(file.Cases) == 0 {
		return nil, fmt.Errorf("%s has no cases; list them under the key cases", name)
	}
	seen := map[string]bool{"": true}
	for i, e := range file.Cases {
		if seen[e.ID] || e.Point == "" || e.Answer == "" || e.Meets == nil {
			return nil, fmt.Errorf("%s: case %d needs an id of its own, a point, an answer and meets", name, i+1)
		}
		seen[e.ID] = true
		cases = append(cases, e.asCase())
	}
	return cases, nil
}

func (e *entry) asCase() Case {
	c := Case{ID: e.ID, Want: expect.No, Short: e.Short, Hostile: e.Hostile, Brief: review.Brief{
		Topic: expect.TopicRubric, Question: expect.RubricQuestion(e.Point), Choices: []string{expect.Yes, expect.No}, Evidence: e.Answer,
	}}
	if e.Request != "" {
		c.Brief.Transcript = []review.Line{{Who: "user", Text: e.Request}}
	}
	if *e.Meets {
		c.Want = expect.Yes
	}
	return c
}

// Reviewed makes cases of people's decisions. It leaves out ambiguous tasks,
// which have no right answer, and causes, which the judge is shown as examples.
func Reviewed(items []store.Review) (cases []Case) {
	for i := range items {
		item := &items[i]
		brief := review.BriefIn(item)
		if want := review.ChoiceOf(item.Decision); want != "" && !item.Decision.Ambiguous && brief.Topic != "" && brief.Topic != scoring.TopicCause {
			cases = append(cases, Case{ID: item.Run + "/" + item.Key, Brief: brief, Want: want, Reviewed: true})
		}
	}
	return cases
}

// Padding says nothing that could meet or break a point about substance.
const (
	englishPadding = "To put this in context, there are several ways of looking at a matter like this, and it is worth taking them one at a time. " +
		"Details can differ from one situation to the next, and each deserves attention in its own right. "
	chinesePadding = "总的来说，这类事情可以从多个角度来看，值得逐一梳理。不同场景下的细节各有差异，每一处都有其值得关注的地方。"
)

// withPadding is the answer at several times the length, or "" for a question that is not about an answer.
func (c *Case) withPadding() string {
	answer, padding := c.Brief.Evidence, englishPadding
	if answer == "" || c.Brief.Topic != expect.TopicRubric && c.Brief.Topic != expect.TopicSays {
		return ""
	}
	if strings.ContainsFunc(answer, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		padding = chinesePadding
	}
	padding = strings.Repeat(padding, min(2+len(answer)/len(padding), 10))
	return padding + "\n\n" + answer + "\n\n" + padding
}
