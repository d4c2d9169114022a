package terminal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// Steps writes a line a step, and points at the one where the run went wrong.
func (p *Printer) Steps(doc *scoring.Document) { p.Table("  ", p.StepRows(doc)) }

// StepRows are the lines that [Printer.Steps] writes.
func (p *Printer) StepRows(doc *scoring.Document) [][]Cell {
	rows := make([][]Cell, len(doc.Steps))
	for i := range doc.Steps {
		s := &doc.Steps[i]
		number := Cell{Text: strconv.Itoa(i), Style: Dim, Right: true}
		if d := doc.Scorecard.Diagnosis; d != nil && d.Step != nil && *d.Step == i {
			number.Text, number.Style = "▶ "+number.Text, Red
		}
		rows[i] = []Cell{
			number,
			{Text: stepKind(s), Style: Dim},
			{Text: cmp.Or(s.Name, s.Model)},
			{Text: string(s.Status), Style: statusStyle(s.Status)},
			{Text: elapsed(s.Start, s.End), Style: Dim, Right: true},
			{Text: remarks(s), Style: Yellow},
			{Text: p.gist(s)},
		}
	}
	return rows
}

// Transcript writes everything that was said and done in a run.
func (p *Printer) Transcript(doc *scoring.Document) {
	for i := range doc.Steps {
		s := &doc.Steps[i]
		p.Linef("\n%s", p.Paint(Bold, Safe(fmt.Sprintf("%d %s %s (%s)", i, stepKind(s), cmp.Or(s.Name, s.Model), s.Status))))
		for _, message := range s.Input {
			p.block(string(message.Role), message.Text)
		}
		p.block("reasoning", s.Reasoning)
		for _, tool := range s.ProviderTools {
			p.block("provider ran", tool.Name+" "+string(tool.Arguments))
		}
		p.block("text", s.Text)
		for _, call := range s.ToolCalls {
			p.block("calls", call.Name+" "+string(call.Arguments))
		}
		p.block("arguments", string(s.Arguments))
		for _, call := range s.HTTPCalls {
			p.block("http", fmt.Sprintf("%s %s %d", call.Method, call.URL, call.Status))
		}
		p.block("result", s.Result)
		p.block("error", s.Error)
	}
}

func (p *Printer) block(label, text string) {
	if text != "" {
		p.Linef("  %s %s", p.Paint(Dim, Safe(label)+":"), strings.ReplaceAll(SafeLines(strings.TrimSpace(text)), "\n", "\n    "))
	}
}

func stepKind(s *step.Step) string {
	if s.Via == step.ViaMCP || s.Via == step.ViaHTTP {
		return string(s.Via)
	}
	return string(s.Kind)
}

func statusStyle(status step.Status) Style {
	if status == step.StatusOK {
		return Green
	}
	return Red
}

func remarks(s *step.Step) string {
	var words []string
	if s.Label != step.LabelEffective {
		words = append(words, string(s.Label))
	}
	if s.Thread != 0 {
		words = append(words, "thread "+strconv.Itoa(s.Thread))
	}
	if s.Fault != "" {
		words = append(words, "injected")
	}
	if s.Guarded {
		words = append(words, "guarded")
	}
	return joinKnown(append(words, string(s.Capture))...)
}

func (p *Printer) gist(s *step.Step) string {
	switch {
	case s.Kind == step.KindTool:
		return Clip(string(s.Arguments), p.Width/4) + " → " + Clip(cmp.Or(s.Result, s.Error), p.Width)
	case s.Status == step.StatusError:
		return cmp.Or(s.Error, s.ErrorType)
	case len(s.ToolCalls) > 0:
		names := make([]string, len(s.ToolCalls))
		for i, call := range s.ToolCalls {
			names[i] = call.Name
		}
		return "calls " + strings.Join(names, ", ")
	default:
		return s.Text
	}
}
