package render

import (
	"fmt"
	"strings"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/terminal"
)

// styles colours the verdicts of comparisons and the statuses of gates. Inconclusive is both.
var styles = map[string]terminal.Style{
	string(report.Better): terminal.Green, string(report.Worse): terminal.Red, string(report.Inconclusive): terminal.Yellow,
	string(report.StatusPass): terminal.Green, string(report.StatusFail): terminal.Red,
}

func verdict[S ~string](word S) terminal.Cell {
	return terminal.Cell{Text: string(word), Style: styles[string(word)]}
}

// Comparison lays a comparison out.
func Comparison(c *report.Comparison) *Page {
	p := &Page{
		Title: c.B.Name + " against " + c.A.Name, Verdict: verdict(c.Verdict), Reason: c.Reason, Notes: c.Notes,
		Subtitle: fmt.Sprintf("A is %s, B is %s", c.A.Name, c.B.Name),
	}
	if c.A.TaskCount > 0 {
		p.Subtitle = joined(p.Subtitle, terminal.Plural(c.A.TaskCount, "task")+" in common")
	}
	p.add("", tests(c), flips(c), causeShifts(c), sides(&c.A.Figures, &c.B.Figures))
	return p
}

// Gate lays a gate's checks out, and what fell if there was a baseline.
func Gate(g *report.Gate) *Page {
	t := newTable("Checks", "check", "status", "demand", "found")
	t.Wide = true
	for _, check := range g.Checks {
		t.row(check.Name, "", check.Demand, check.Found)[1] = verdict(check.Status)
	}
	p := &Page{Title: "Gate on " + g.Source, Verdict: verdict(g.Status), Reason: strings.Join(g.Failed(), ", "), Notes: g.Notes}
	p.add("", t)
	if g.Comparison != nil {
		p.add("Against the baseline, A", flips(g.Comparison), causeShifts(g.Comparison))
	}
	return p
}

func tests(c *report.Comparison) Table {
	t := newTable("Tests", "", ">A", ">B", ">change", ">95% interval", "chance", "needs", "verdict")
	t.Wide = true
	for _, test := range c.Tests {
		if test.Method == report.AcrossTasks {
			t.Caption = "Paired by task; each task weighs the same, however many trials it has."
		}
		scale, sign := test.Unit()
		t.row(test.Title(), terminal.Score(new(test.A*scale))+sign, terminal.Score(new(test.B*scale))+sign, signed(test.Change*scale),
			signed(max(test.Low*scale, -100))+" to "+signed(min(test.High*scale, 100)),
			test.Chance(), fmt.Sprintf("p ≤ %g", test.Threshold), "")[7] = verdict(test.Verdict)
	}
	return t
}

func flips(c *report.Comparison) Table {
	t := newTable("Tasks that flipped", "task", "", "in", ">A", ">B", "a failed run", "cause")
	t.Wide = true
	for _, flip := range c.Flips {
		direction := terminal.Cell{Text: "broke", Style: terminal.Red}
		if flip.Change > 0 {
			direction = terminal.Cell{Text: "fixed", Style: terminal.Green}
		}
		t.row(flip.Task, "", flip.Measure, fraction(flip.A), fraction(flip.B), terminal.ShortID(flip.Example), causeName(flip.Cause))[1] = direction
	}
	return t.top(mostTasks)
}

func causeShifts(c *report.Comparison) Table {
	t := newTable("Causes of failure", "cause", ">A", ">B", ">points of all runs")
	for _, shift := range c.Causes {
		row := t.row(causeName(shift.Cause), number(shift.A), number(shift.B), signed(100*shift.Change))
		if shift.Change > 0 {
			row[3].Style = terminal.Red
		} else if shift.Change < 0 {
			row[3].Style = terminal.Green
		}
	}
	return t
}

func sides(a, b *report.Figures) Table {
	t := newTable("Other figures", "", ">A", ">B")
	both := func(name string, figure func(*report.Figures) string) { t.row(name, figure(a), figure(b)) }
	both("Runs", func(f *report.Figures) string { return number(f.Runs) })
	both("Result", func(f *report.Figures) string { return terminal.Score(f.Result.Value) })
	both("Process", func(f *report.Figures) string { return terminal.Score(f.Process.Value) })
	both("Recovery rate", func(f *report.Figures) string { return rate(f.Recovery) })
	both("Wasted steps", func(f *report.Figures) string { return percent(f.Wasted.Value) })
	both("Loops", func(f *report.Figures) string { return number(f.Loops) })
	both("Violations", func(f *report.Figures) string { return number(f.Violations) })
	both("Steps a run", func(f *report.Figures) string { return terminal.Score(f.Steps.Value) })
	both("Tokens a run", func(f *report.Figures) string { return whole(f.Tokens.Value) })
	both("Price a run", func(f *report.Figures) string { return terminal.Dollars(f.USD.Value) })
	return t
}

// Leaderboard lays out the ranking of a report's variants.
func Leaderboard(r *report.Report) *Page {
	p := &Page{Title: "Variants of " + r.Source, Subtitle: subtitle(r), Notes: r.Notes}
	p.add("", leaderboard(r))
	return p
}
