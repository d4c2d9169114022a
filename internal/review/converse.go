package review

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

const help = `Type a choice or its number. Or: "agree", "cause NAME", "ambiguous", "more", "skip", "quit". A note may follow a #.`

// Converse puts items to a person, a line for each answer, until they or the input end.
func Converse(ctx context.Context, db *store.Store, items []store.Review, input io.Reader, p *terminal.Printer) error {
	if len(items) == 0 {
		p.Linef("Nothing waits for review.")
		return nil
	}
	c := &conversation{Printer: p, lines: bufio.NewScanner(input)}
	decided := 0
	for i := 0; i < len(items) && !c.over; i++ {
		item := &items[i]
		p.Linef("\n%s  run %s · %s", p.Paint(terminal.Bold, fmt.Sprintf("%d/%d", i+1, len(items))), terminal.Safe(terminal.ShortID(item.Run)), terminal.Safe(string(item.Reason)))
		decision := c.ask(item)
		if decision == nil {
			continue
		}
		if _, err := Decide(ctx, db, item.ID, *decision); err != nil {
			return err
		}
		run, err := db.Get(ctx, item.Run)
		if err != nil {
			return err
		}
		decided++
		p.Linef("Saved. The run is %s, total %s.", p.Paint(terminal.OutcomeStyle(run.Outcome()), string(run.Outcome())), terminal.Score(run.Scorecard.Total))
	}
	p.Linef("\n%d of %s decided.", decided, terminal.Plural(len(items), "question"))
	return c.lines.Err()
}

type conversation struct {
	*terminal.Printer
	lines *bufio.Scanner
	over  bool
}

// ask returns nil if the item is skipped.
func (c *conversation) ask(item *store.Review) *store.Decision {
	brief := BriefIn(item)
	c.show(item, brief)
	for c.lines.Scan() {
		words, note, _ := strings.Cut(c.lines.Text(), "#")
		switch words = strings.TrimSpace(words); words {
		case "", "s", "skip":
			return nil
		case "q", "quit":
			c.over = true
			return nil
		case "m", "more":
			for _, line := range brief.Transcript {
				c.quote(fmt.Sprintf("%d %s", line.Step, line.Who), line.Text)
			}
			c.quote("evidence", brief.Evidence)
			continue
		}
		decision, err := parseDecision(item, strings.Fields(words))
		if err == nil {
			decision.Note = strings.TrimSpace(note)
			return &decision
		}
		c.Linef("%s", c.Paint(terminal.Red, terminal.Safe(err.Error())))
	}
	c.over = true
	return nil
}

func (c *conversation) show(item *store.Review, brief Brief) {
	const longestShown = 1500
	c.Linef("%s", c.Paint(terminal.Bold, terminal.Safe(item.Question)))
	if at := slices.IndexFunc(brief.Transcript, func(l Line) bool { return l.Who == "user" }); at >= 0 {
		c.quote("request", Shorten(brief.Transcript[at].Text, longestShown))
	}
	c.quote("evidence", Shorten(brief.Evidence, longestShown))
	for _, v := range item.Verdicts {
		c.Linef("  %s: %s  %s", terminal.Safe(v.Judge), c.Paint(terminal.Yellow, terminal.Safe(cmp.Or(v.Choice, "no verdict"))), terminal.Safe(v.Reasoning))
	}
	if d := item.Decision; d != nil {
		c.Linef("  decided before: %s", terminal.Safe(ChoiceOf(d)+" "+string(d.Cause)+" "+d.Note))
	}
	var numbered []string
	for i, choice := range item.Choices {
		numbered = append(numbered, fmt.Sprintf("[%d] %s", i+1, terminal.Safe(choice)))
	}
	c.Linef("%s\n%s", strings.Join(numbered, "  "), c.Paint(terminal.Dim, help))
}

// quote marks every line, so that an agent's text cannot pass for a verdict.
func (c *conversation) quote(label, text string) {
	c.Linef("  %s", c.Paint(terminal.Dim, terminal.Safe(label)))
	for line := range strings.SplitSeq(terminal.SafeLines(text), "\n") {
		c.Linef("  │ %s", line)
	}
}

// parseDecision reads words such as: no cause wrong_tool ambiguous.
func parseDecision(item *store.Review, words []string) (d store.Decision, err error) {
	for i := 0; i < len(words) && err == nil; i++ {
		switch word := words[i]; word {
		case "ambiguous":
			d.Ambiguous = true
		case "agree":
			d.Choice, err = agreed(item.Verdicts)
		case "cause":
			if i++; i == len(words) || !slices.Contains(scoring.Causes, scoring.Cause(words[i])) {
				return d, fmt.Errorf("name one of these causes: %v", scoring.Causes)
			}
			d.Cause = scoring.Cause(words[i])
		default:
			d.Choice, err = choose(item.Choices, word)
		}
	}
	return d, err
}

func agreed(verdicts []store.Verdict) (string, error) {
	if len(verdicts) == 0 || slices.ContainsFunc(verdicts, func(v store.Verdict) bool { return v.Choice == "" || v.Choice != verdicts[0].Choice }) {
		return "", errors.New("there is no one verdict to agree with; type a choice")
	}
	return verdicts[0].Choice, nil
}

// choose takes a choice, its number, or a start that no other has.
func choose(choices []string, word string) (string, error) {
	if slices.Contains(choices, word) {
		return word, nil
	}
	if n, err := strconv.Atoi(word); err == nil && n >= 1 && n <= len(choices) {
		return choices[n-1], nil
	}
	fitting := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool { return !strings.HasPrefix(choice, strings.ToLower(word)) })
	if len(fitting) != 1 {
		return "", fmt.Errorf("%q is not one of the choices", word)
	}
	return fitting[0], nil
}
