package terminal

import (
	"fmt"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/trace"

	"github.com/wirescore/wirescore/scoring"
)

// Scorecard writes a run's verdict, its scores, its findings, and a line a step.
func (p *Printer) Scorecard(doc *scoring.Document) {
	p.Linef("%s  %s", p.Paint(Bold, p.Paint(OutcomeStyle(doc.Outcome()), strings.ToUpper(string(doc.Outcome())))), runTitle(doc))
	p.scores(doc)
	p.Findings(&doc.Scorecard)
	if len(doc.Steps) > 0 {
		p.Linef("")
		p.Steps(doc)
	}
}

// OutcomeStyle colours a verdict.
func OutcomeStyle(outcome scoring.Outcome) Style {
	switch outcome {
	case scoring.OutcomePassed:
		return Green
	case scoring.OutcomeFailed:
		return Red
	default:
		return Yellow
	}
}

// ShortID shortens a trace id, as git does a hash. Commands accept any unique prefix.
func ShortID(id string) string {
	if _, err := trace.TraceIDFromHex(id); err == nil {
		return id[:12]
	}
	return id
}

func runTitle(doc *scoring.Document) string {
	parts := []string{"run " + ShortID(doc.ID)}
	if doc.Agent != "" {
		parts = append(parts, "agent "+doc.Agent)
	}
	if doc.Task != "" {
		parts = append(parts, "task "+doc.Task)
	}
	return Safe(joinKnown(append(parts, elapsed(doc.Start, doc.End))...))
}

func (p *Printer) scores(doc *scoring.Document) {
	card, parts := &doc.Scorecard, doc.Scorecard.Dimensions
	p.Linef("  total %s  result %s  process %s %s", p.Paint(Bold, Score(card.Total)), Score(card.Result), Score(card.Process),
		p.Paint(Dim, fmt.Sprintf("(soundness %s, efficiency %s, recovery %s, cost %s)",
			Score(parts.Soundness), Score(parts.Efficiency), Score(parts.Recovery), Score(parts.Cost))))
	p.Linef("  %s", joinKnown(
		Plural(len(doc.Steps)-card.ToolCalls, "model call"), Plural(card.ToolCalls, "tool call"),
		ifAny(card.WastedSteps, fmt.Sprintf("%d wasted", card.WastedSteps)),
		ifAny(card.Recovery.Episodes, fmt.Sprintf("recovered from %d of %s", card.Recovery.Recovered, Plural(card.Recovery.Episodes, "failure"))),
		ifAny(card.Violations, Plural(card.Violations, "violation")),
		usage(card.Cost)))
}

func usage(cost scoring.Cost) string {
	switch tokens := fmt.Sprintf("%s tokens in, %s out", Count(cost.InputTokens), Count(cost.OutputTokens)); {
	case cost.InputTokens == nil && cost.OutputTokens == nil:
		return "tokens unknown"
	case cost.USD == nil:
		return tokens + " · price unknown"
	default:
		return tokens + " · " + Dollars(cost.USD)
	}
}

// Findings writes a scorecard's findings, errors first, and then its diagnosis.
func (p *Printer) Findings(card *scoring.Scorecard) {
	const indent = "           "
	if len(card.Findings) > 0 {
		p.Linef("")
	}
	for _, f := range card.Findings {
		points := ""
		if f.Points > 0 {
			points = p.Paint(Dim, " (-"+Score(&f.Points)+")")
		}
		p.Linef("  %s  %s%s%s", p.Paint(severityStyle(f.Severity), fmt.Sprintf("%-7s", Safe(string(f.Severity)))), atStep(f.Step), Safe(f.Message), points)
		if f.Evidence != "" {
			p.Linef("%s%s", indent, p.Paint(Dim, Clip(f.Evidence, p.Width-len(indent))))
		}
		if f.Suggestion != "" {
			p.Linef("%sfix: %s", indent, Safe(f.Suggestion))
		}
	}
	if d := card.Diagnosis; d != nil {
		p.Linef("")
		p.Linef("  %s %s%s", p.Paint(Bold, "Main cause:"), atStep(d.Step), strings.ReplaceAll(Safe(string(d.Cause)), "_", " "))
		if !slices.ContainsFunc(card.Findings, func(f scoring.Finding) bool { return f.Suggestion == d.Suggestion }) {
			p.Linef("%sfix: %s", indent, Safe(d.Suggestion))
		}
	}
}

func severityStyle(severity scoring.Severity) Style {
	switch severity {
	case scoring.SeverityError:
		return Red
	case scoring.SeverityWarning:
		return Yellow
	default:
		return Dim
	}
}

func atStep(index *int) string {
	if index == nil {
		return ""
	}
	return fmt.Sprintf("step %d: ", *index)
}

func ifAny(n int, text string) string {
	if n == 0 {
		return ""
	}
	return text
}

func joinKnown(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}
