package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
)

// Comparison says whether B is better than A. Its figures cover only the tasks that both have.
type Comparison struct {
	Verdict Verdict `json:"verdict"`
	// Reason gives the grounds in a sentence.
	Reason string `json:"reason"`
	A      Group  `json:"a"`
	B      Group  `json:"b"`
	// Tests has the main measure first.
	Tests []Test `json:"tests"`
	// Flips has the largest fall first and the largest rise last.
	Flips []Flip `json:"flipped"`
	// Causes has the largest move first.
	Causes []CauseShift `json:"causes"`
	OnlyA  []string     `json:"only_a,omitempty"`
	OnlyB  []string     `json:"only_b,omitempty"`
	Notes  []string     `json:"notes,omitempty"`
}

// Flip is a task whose share of good trials moved by at least half.
type Flip struct {
	Task string `json:"task"`
	// Measure is success, or passed if only that flipped.
	Measure string `json:"measure"`
	A       Count  `json:"a"`
	B       Count  `json:"b"`
	// Change is B's share less A's.
	Change float64 `json:"change"`
	// Cause and Example describe a failure on the worse side.
	Cause   scoring.Cause `json:"cause,omitempty"`
	Example string        `json:"example,omitempty"`
}

// CauseShift says how often a cause failed a run on either side.
type CauseShift struct {
	Cause scoring.Cause `json:"cause"`
	A     int           `json:"a"`
	B     int           `json:"b"`
	// Change is the move in the share of all runs that fail of it.
	Change float64 `json:"change"`
}

// Compare tests B against A. The error is an [*IncomparableError].
func Compare(a, b *Tally) (*Comparison, error) {
	if err := checkComparable(a, b); err != nil {
		return nil, err
	}
	allA, allB := a.sorted(), b.sorted()
	pairs := pairUp(allA, allB)
	if len(pairs) == 0 {
		const reason = "%s and %s have no task in common; replays, spoiled trials and partial runs do not count"
		return nil, &IncomparableError{Reason: fmt.Sprintf(reason, a.source.Label, b.source.Label)}
	}
	var sharedA, sharedB cells
	for _, p := range pairs {
		sharedA, sharedB = append(sharedA, p.a...), append(sharedB, p.b...)
	}
	c := &Comparison{
		A: Group{a.source.Label, sharedA.figures()}, B: Group{b.source.Label, sharedB.figures()},
		Tests: testAll(pairs, significance), Flips: flips(pairs), OnlyA: tasksMissing(allA, allB), OnlyB: tasksMissing(allB, allA),
	}
	test := deciding(c.Tests)
	c.Verdict, c.Reason, c.Causes = test.Verdict, test.reason(), causeShifts(&c.A.Figures, &c.B.Figures)
	c.Notes = slices.Concat(a.sideNotes("A", &c.A, c.OnlyA), b.sideNotes("B", &c.B, c.OnlyB))
	if test.Method == WithinTasks && c.A.TaskCount > 0 && c.A.TaskCount < manyTasks {
		c.Notes = append(c.Notes, fmt.Sprintf("With fewer than %d tasks, the verdict holds for these tasks and says little of others.", manyTasks))
	}
	return c, nil
}

func (t *Tally) sideNotes(side string, shared *Group, alone []string) []string {
	notes := t.notes(&Report{Figures: shared.Figures})
	if len(alone) > 0 {
		notes = append(notes, fmt.Sprintf("Left out, for want of runs on the other side: %s.", someOf(alone)))
	}
	if n := len(t.sorted().split(func(c *cell) string { return c.variant })); n > 1 {
		notes = append(notes, fmt.Sprintf("%d variants or agents are pooled; add ,variant=NAME or ,agent=NAME to pick one.", n))
	}
	for i := range notes {
		notes[i] = side + ": " + notes[i]
	}
	return notes
}

// Unit is what a test's figures are multiplied by to give points, and the sign that follows them.
func (t Test) Unit() (scale float64, sign string) {
	if t.Measure == measureNames[total] {
		return 1, ""
	}
	return 100, "%"
}

// Title names the test's measure.
func (t Test) Title() string {
	return map[string]string{"success": "Success", "passed": "Pass rate", "total": "Total score"}[t.Measure]
}

// Chance writes P.
func (t Test) Chance() string {
	if t.P < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.3f", t.P)
}

func (t Test) reason() string {
	if t.Measure == "" {
		return "Nothing was decided on both sides, so there is nothing to test."
	}
	scale, sign := t.Unit()
	moved := fmt.Sprintf("%s went from %s%s to %s%s (%s)", t.Title(), terminal.Score(new(t.A*scale)), sign, terminal.Score(new(t.B*scale)), sign, t.Chance())
	switch {
	case t.Fragile:
		return moved + ", but undecided runs could account for that."
	case t.Verdict == Inconclusive:
		return moved + ", which chance can explain."
	default:
		return moved + "."
	}
}

func flips(pairs []taskPair) []Flip {
	found := []Flip{}
	for _, p := range pairs {
		for _, m := range []measure{success, passed} {
			a, b := p.a.count(m), p.b.count(m)
			flip := Flip{Task: p.task, Measure: measureNames[m], A: a, B: b, Change: b.share() - a.share()}
			if p.task == "" || a.N == 0 || b.N == 0 || math.Abs(flip.Change) < 0.5-1e-9 {
				continue
			}
			worse := p.b
			if flip.Change > 0 {
				worse = p.a
			}
			if i := slices.IndexFunc(worse, func(c *cell) bool { return c.failures > 0 }); i >= 0 {
				flip.Cause, flip.Example = worse.causes()[0].Cause, worse[i].example
			}
			found = append(found, flip)
			break
		}
	}
	slices.SortStableFunc(found, func(a, b Flip) int { return cmp.Compare(a.Change, b.Change) })
	return found
}

func causeShifts(a, b *Figures) []CauseShift {
	byCause := map[scoring.Cause]*CauseShift{}
	for _, c := range a.Causes {
		entry(byCause, c.Cause).A = c.Runs
	}
	for _, c := range b.Causes {
		entry(byCause, c.Cause).B = c.Runs
	}
	shifts := []CauseShift{}
	for _, cause := range slices.Sorted(maps.Keys(byCause)) {
		s := byCause[cause]
		shifts = append(shifts, CauseShift{cause, s.A, s.B, float64(s.B)/float64(b.Runs) - float64(s.A)/float64(a.Runs)})
	}
	slices.SortStableFunc(shifts, func(a, b CauseShift) int { return cmp.Compare(math.Abs(b.Change), math.Abs(a.Change)) })
	return shifts
}

// tasksMissing lists the tasks of have that other lacks.
func tasksMissing(have, other cells) (missing []string) {
	known := other.split(func(c *cell) string { return c.task })
	for task := range have.byTask {
		if known[task] == nil {
			missing = append(missing, cmp.Or(task, "(no task)"))
		}
	}
	return missing
}

// Ranking is the report of a tally whose variants can be ranked.
func (t *Tally) Ranking() (*Report, error) {
	r := t.Report()
	if len(r.Leaderboard) == 0 {
		return nil, fmt.Errorf("%s has no variants to rank; name two sources, as in 'wirescore compare last~1 last'", r.Source)
	}
	return r, checkComparable(t, t)
}
