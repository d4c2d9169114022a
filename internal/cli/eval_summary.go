package cli

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/runner"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
)

// evalScores prints the scores of an evaluation in a few lines.
type evalScores struct {
	variants map[string]*passTally
	tasks    map[[2]string]*passTally
}

type passTally struct {
	trials, passed, undecided int
	totals                    []float64
	// problem is the first failed trial's.
	problem string
}

func (s *evalScores) add(doc *scoring.Document) {
	if s.variants == nil {
		s.variants, s.tasks = map[string]*passTally{}, map[[2]string]*passTally{}
	}
	key := [2]string{doc.Task, doc.Variant}
	s.variants[doc.Variant], s.tasks[key] = s.variants[doc.Variant].with(doc), s.tasks[key].with(doc)
}

func (t *passTally) with(doc *scoring.Document) *passTally {
	t = cmp.Or(t, &passTally{})
	t.trials++
	card := &doc.Scorecard
	if card.Total != nil {
		t.totals = append(t.totals, *card.Total)
	}
	switch outcome := doc.Outcome(); {
	case outcome == scoring.OutcomePassed:
		t.passed++
		return t
	case outcome != scoring.OutcomeFailed:
		t.undecided++
	}
	if t.problem == "" && len(card.Findings) > 0 {
		t.problem = terminal.ShortID(doc.ID) + "  " + card.Findings[0].Message
	}
	return t
}

func (t *passTally) cells(name, note string) []terminal.Cell {
	var mean *float64
	for _, total := range t.totals {
		mean = cmp.Or(mean, new(0.0))
		*mean += total / float64(len(t.totals))
	}
	style := terminal.Red
	if t.passed == t.trials {
		style = terminal.Green
	} else if t.passed+t.undecided == t.trials {
		style = terminal.Yellow
	}
	return []terminal.Cell{
		{Text: name}, {Text: fmt.Sprintf("%d/%d", t.passed, t.trials), Style: style, Right: true},
		{Text: terminal.Score(mean), Right: true}, {Text: note},
	}
}

func (s *evalScores) print(p *terminal.Printer) {
	if len(s.tasks) == 0 {
		return
	}
	rows := [][]terminal.Cell{terminal.Cells(terminal.Dim, "", "passed", "score", "")}
	for _, key := range slices.SortedFunc(maps.Keys(s.tasks), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		if t := s.tasks[key]; t.passed < t.trials {
			rows = append(rows, t.cells(trialName(key[0], key[1]), t.problem))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.variants)) {
		t, note := s.variants[name], ""
		if t.undecided > 0 {
			note = fmt.Sprintf("%d undecided", t.undecided)
		}
		row := t.cells(trialName("all tasks", name), note)
		row[0].Style = terminal.Bold
		rows = append(rows, row)
	}
	p.Table("", rows)
}

// evalNotes gathers what went wrong around the agent, and what to do about it.
type evalNotes struct {
	counted                           int
	spoiled, reruns, refused, unfired map[string]int
	// silent counts the trials in which no traffic was seen, and lastSilent is one of them.
	silent     int
	lastSilent runner.Result
}

func newEvalNotes() *evalNotes {
	return &evalNotes{spoiled: map[string]int{}, reruns: map[string]int{}, refused: map[string]int{}, unfired: map[string]int{}}
}

func (n *evalNotes) add(result runner.Result) {
	for _, cause := range result.Reruns {
		n.reruns[cause]++
	}
	if result.Spoiled != "" {
		n.spoiled[result.Spoiled]++
		return
	}
	n.counted++
	for _, fault := range result.UnfiredFaults {
		n.unfired[result.Task+": "+fault]++
	}
	calls := slices.Clone(result.HTTPCalls)
	for i := range result.Steps {
		calls = append(calls, result.Steps[i].HTTPCalls...)
	}
	for _, call := range calls {
		if address, err := url.Parse(call.URL); call.Refused && err == nil {
			n.refused[address.Host]++
		}
	}
	if len(result.Steps) == 0 {
		n.silent, n.lastSilent = n.silent+1, result
	}
}

func (n *evalNotes) print(p *terminal.Printer, outcome runner.Outcome, eng *engine.Engine) {
	printCounts(p, "Spoiled by the environment and not counted; --resume tries them again:", n.spoiled)
	printCounts(p, "Attempts that were spoiled and run again:", n.reruns)
	printCounts(p, "Requests refused; let a real host through with --allow:", n.refused)
	printCounts(p, "Trials in which a declared fault never fired:", n.unfired)
	if n.silent > 0 {
		p.Linef("\n%s had no steps. One left this log:\n  %s", terminal.Plural(n.silent, "trial"), terminal.Safe(n.lastSilent.Log))
		if code := n.lastSilent.ExitCode; code == nil || *code == 0 || eng.Proxy.Stats().Rejected.Count > 0 {
			p.Linef("%s", terminal.SafeLines(strings.Join(eng.Hints(&n.lastSilent.Run), "\n")))
		}
	}
	if outcome.Strays > 0 {
		p.Linef("\nRefused for naming no trial: %s. Pass X-Wirescore-Run on, or use --parallel 1.", terminal.Plural(int(outcome.Strays), "request"))
	}
	if outcome.Unpinned > 0 {
		p.Linef("\nSigned or compressed, so not pinned: %s.", terminal.Plural(int(outcome.Unpinned), "model call"))
	}
	p.Linef("\nEvaluation %s of suite %s: %d of %s. Logs:\n  %s",
		outcome.ID, outcome.SuiteHash, n.counted, terminal.Plural(outcome.Planned, "trial"), terminal.Safe(outcome.Logs))
}

// printCounts lists the most frequent entries under a title, if there are any.
func printCounts(p *terminal.Printer, title string, counts map[string]int) {
	const most = 8
	if len(counts) == 0 {
		return
	}
	p.Linef("\n%s", p.Paint(terminal.Yellow, title))
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	for _, name := range names[:min(len(names), most)] {
		p.Linef("%5d  %s", counts[name], terminal.Safe(name))
	}
	if len(names) > most {
		p.Linef("       and %d more", len(names)-most)
	}
}

func trialName(task, variant string) string { return strings.TrimSpace(task + " " + variant) }
