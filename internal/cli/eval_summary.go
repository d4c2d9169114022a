package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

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
