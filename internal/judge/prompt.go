package judge

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/review"
)

var (
	//go:embed guide/guide.md
	firstGuide string
	//go:embed guide/second.md
	secondGuide string
)

// unsure is the verdict of a judge that cannot tell.
const unsure = "unsure"

// guide is one way of asking. The second also lists the choices backwards, to expose a liking for the first or last.
type guide struct {
	text     string
	reversed bool
}

func guides(two bool) []guide {
	if two {
		return []guide{{text: firstGuide}, {text: firstGuide + "\n" + secondGuide, reversed: true}}
	}
	return []guide{{text: firstGuide}}
}

// version changes with any word of the prompt that does not come from a run.
func (g guide) version() string {
	blank := g.prompt(review.Brief{}, nil)
	return digest(blank.System, blank.User)[:8]
}

// prompt is a request to a judge, for either API.
type prompt struct {
	System, User string
	Verdicts     []string
}

// prompt puts all that came from the run between two lines that it cannot forge,
// since they carry its hash, and writes it as JSON, so that it cannot forge a speaker either.
func (g guide) prompt(brief review.Brief, examples []review.Example) prompt {
	verdicts := slices.Clone(brief.Choices)
	if g.reversed {
		slices.Reverse(verdicts)
	}
	verdicts = append(verdicts, unsure)
	data := readableJSON(struct {
		Examples   []review.Example `json:"other_runs_with_the_cause_that_a_person_found,omitempty"`
		Transcript []review.Line    `json:"transcript,omitempty"`
		Evidence   string           `json:"evidence"`
	}{examples, brief.Transcript, brief.Evidence})
	return prompt{System: g.text, Verdicts: verdicts, User: fmt.Sprintf(
		"BEGIN DATA %[1]s\n%[2]sEND DATA %[1]s\n\nQuestion: %[3]s\nAllowed verdicts: %[4]s",
		digest(data)[:16], data, brief.Question, readableJSON(verdicts))}
}

// schema has reasoning sort before verdict, so that a model writes it first.
func (p prompt) schema() map[string]any {
	return map[string]any{
		"type": "object", "required": []string{"reasoning", "verdict"}, "additionalProperties": false,
		"properties": map[string]any{
			"reasoning": map[string]any{"type": "string"},
			"verdict":   map[string]any{"type": "string", "enum": p.Verdicts},
		},
	}
}

func readableJSON(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Strings and numbers always encode.
	return text.String()
}

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

var errMalformed = errors.New("the reply is malformed")

type answer struct {
	Reasoning string `json:"reasoning"`
	Verdict   string `json:"verdict"`
}

// parseAnswer accepts a code fence and a leading <think> block. It never looks
// for JSON among prose, where a judge may be quoting a verdict that the agent forged.
func parseAnswer(reply string, allowed []string) (answer, error) {
	text := strings.TrimSpace(reply)
	if strings.HasPrefix(text, "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	text = strings.TrimPrefix(strings.Trim(strings.TrimSpace(text), "`"), "json")
	var a answer
	if json.Unmarshal([]byte(text), &a) != nil || strings.TrimSpace(a.Reasoning) == "" {
		return answer{}, fmt.Errorf("%w: it is not one JSON object with reasoning and a verdict: %q", errMalformed, review.Shorten(reply, 200))
	}
	at := slices.Index(allowed, a.Verdict)
	if at < 0 {
		at = slices.Index(allowed, strings.ToLower(strings.TrimSpace(a.Verdict)))
	}
	if at < 0 {
		return answer{}, fmt.Errorf("%w: the verdict %q is not one of %q", errMalformed, review.Shorten(a.Verdict, 80), allowed)
	}
	return answer{Reasoning: review.Shorten(a.Reasoning, 2000), Verdict: allowed[at]}, nil
}
