package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/report/stats"
	"github.com/wirescore/wirescore/internal/terminal"
)

const (
	mostTasks = 100
	mostRows  = 12
	dateTime  = "2006-01-02 15:04"
)

// Report lays a report out in its three layers.
func Report(r *report.Report) *Page {
	p := &Page{Title: "Report on " + r.Source, Subtitle: subtitle(r), Notes: r.Notes, Tiles: tiles(r), Cases: r.Cases, Failures: r.Failures}
	p.add("Overall", leaderboard(r), outcomes(r), scores(r), reliability(r), distribution(r), trend(r), rounds(r), toolCosts(r), unstable(r))
	p.add("By task type and difficulty",
		causes(r), groups("Category", r.Categories), groups("Difficulty", r.Difficulties), tasks("Tasks", r.Tasks).top(mostTasks))
	return p
}

// Summary lays out the overall figures and the tasks that need a look, to fit a screen.
func Summary(r *report.Report) *Page {
	failing := slices.DeleteFunc(slices.Clone(r.Tasks), func(t report.Task) bool { return t.Passed.Yes == t.Runs })
	p := &Page{}
	if r.Runs == 0 {
		return p
	}
	p.add("", tasks("Tasks that did not always pass", failing).top(mostRows), leaderboard(r), outcomes(r), scores(r), reliability(r))
	return p
}

func subtitle(r *report.Report) string {
	size, when := terminal.Plural(r.Runs, "run"), ""
	if r.TaskCount > 0 {
		size += " of " + terminal.Plural(r.TaskCount, "task")
	}
	if e := r.Evaluation; e != nil {
		when = joined("suite "+e.Suite, e.Started.Local().Format(dateTime))
	}
	if len(r.Rubrics) == 0 {
		return joined(size, when)
	}
	return joined(size, when, "rubric "+strings.Join(r.Rubrics, ", "))
}

func tiles(r *report.Report) []Tile {
	all := []Tile{
		{"Success", rate(r.Success), interval(r.Success.Estimate, percent)},
		{"Passed", rate(r.Passed), interval(r.Passed.Estimate, percent)},
		{"Total score", terminal.Score(r.Total.Value), interval(r.Total, terminal.Score)},
		{"Recovery", rate(r.Recovery), recoveryBasis(r.Recovery)},
		{"Violations", number(r.Violations), terminal.Plural(r.Loops, "loop")},
	}
	if k := headlineK(r); k > 1 {
		return slices.Insert(all, 2, Tile{fmt.Sprintf("pass^%d", k), percent(&r.PassPowK[k-1]), fmt.Sprintf("all %d trials succeed", k)})
	}
	return all
}

// headlineK is the most trials that half of the tasks have.
func headlineK(r *report.Report) (k int) {
	for k < len(r.TasksAtK) && 2*r.TasksAtK[k] >= r.TasksAtK[0] {
		k++
	}
	return k
}

func recoveryBasis(r report.Rate) string {
	if r.Count() == (report.Count{}) {
		return "no tool failed"
	}
	if r.Undecided > 0 {
		return fmt.Sprintf("%d/%d, of which %d undecided", r.Yes, r.N, r.Undecided)
	}
	return fraction(r.Count())
}

func outcomes(r *report.Report) Table {
	t := newTable("Outcomes", "", ">value", ">95% interval", "basis")
	add := func(name string, value report.Rate, basis string) {
		t.row(name, rate(value), interval(value.Estimate, percent), basis)[1].Style = terminal.Bold
	}
	if r.Success.Count() == (report.Count{}) {
		add("Success", r.Success, "no task says what success is")
	} else {
		add("Success", r.Success, fraction(r.Success.Count()))
		add("First-try success", r.FirstTry, fraction(r.FirstTry.Count()))
	}
	add("Passed", r.Passed, fraction(r.Passed.Count()))
	add("Recovery rate", r.Recovery, recoveryBasis(r.Recovery))
	t.row("Wasted steps", percent(r.Wasted.Value), interval(r.Wasted, percent), number(r.WastedSteps)+" in all")
	t.row("Loops", number(r.Loops), "", "")
	if row := t.row("Violations", number(r.Violations), "", ""); r.Violations > 0 {
		row[1].Style = terminal.Red
	}
	return t
}

func scores(r *report.Report) Table {
	t := newTable("Means for a run", "", ">value", ">95% interval", "basis")
	for _, line := range []struct {
		name   string
		mean   stats.Estimate
		format func(*float64) string
	}{
		{"Total", r.Total, terminal.Score}, {"Result", r.Result, terminal.Score}, {"Process", r.Process, terminal.Score},
		{"· soundness", r.Dimensions.Soundness, terminal.Score}, {"· efficiency", r.Dimensions.Efficiency, terminal.Score},
		{"· recovery", r.Dimensions.Recovery, terminal.Score}, {"· cost", r.Dimensions.Cost, terminal.Score},
		{"Steps", r.Steps, terminal.Score}, {"Tool calls", r.ToolCalls, terminal.Score},
		{"Tokens", r.Tokens, whole}, {"Price", r.USD, terminal.Dollars},
	} {
		basis := "not measured"
		if line.mean.N > 0 {
			basis = terminal.Plural(line.mean.N, "run")
		}
		t.row(line.name, line.format(line.mean.Value), interval(line.mean, line.format), basis)
	}
	t.Rows[0][1].Style = terminal.Bold
	return t
}

func reliability(r *report.Report) Table {
	t := newTable("Repeated trials", ">k", ">pass@k", ">pass^k", "basis")
	t.Caption = "pass@k: one of k trials succeeds. pass^k: all k do."
	if len(r.PassPowK) < 2 {
		return t
	}
	t.Chart = &Chart{Unit: "%", Series: []Series{{Name: "pass@k"}, {Name: "pass^k"}}}
	for i := range r.PassPowK {
		k := i + 1
		t.Chart.plot(strconv.Itoa(k), new(100*r.PassAtK[i]), new(100*r.PassPowK[i]))
		if k <= 5 || k == len(r.PassPowK) || k%10 == 0 || k&i == 0 {
			t.row(strconv.Itoa(k), percent(&r.PassAtK[i]), percent(&r.PassPowK[i]), terminal.Plural(r.TasksAtK[i], "task"))
		}
	}
	return t
}

func distribution(r *report.Report) Table {
	const longestBar = 40
	t := newTable("Distribution of total scores", ">score", ">runs", "")
	most := slices.Max(r.Distribution[:])
	if most == 0 {
		return t
	}
	t.Chart, t.ChartOnly = &Chart{Bars: true, Series: []Series{{Name: "runs"}}}, true
	for i, runs := range r.Distribution {
		label := fmt.Sprintf("%d–%d", 10*i, 10*i+9+i/9)
		t.row(label, number(runs), strings.Repeat("█", (runs*longestBar+most-1)/most))
		t.Chart.plot(label, new(float64(runs)))
	}
	return t
}

func trend(r *report.Report) Table {
	t := newTable("Trend", "evaluation", "started", ">success", ">total", "basis")
	t.Chart = &Chart{Series: []Series{{Name: "success, %"}, {Name: "total score"}}}
	for _, point := range r.Trend {
		started := point.Started.Local()
		t.row(cmp.Or(point.Name, point.Evaluation), started.Format(dateTime), rate(point.Success), terminal.Score(point.Total.Value), terminal.Plural(point.Runs, "run"))
		success := point.Success.Value
		if success != nil {
			success = new(100 * *success)
		}
		t.Chart.plot(started.Format("01-02"), success, point.Total.Value)
	}
	return t
}

func rounds(r *report.Report) Table {
	t := newTable("Rounds", "trial", ">process", ">success")
	if len(r.Rounds) < 2 {
		return t
	}
	for _, round := range r.Rounds {
		t.row(strconv.Itoa(round.Trial), terminal.Score(round.Process), fraction(round.Success))
	}
	return t.top(mostRows)
}

func toolCosts(r *report.Report) Table {
	t := newTable("Cost by tool", "tool", ">calls", ">tokens", ">price")
	t.Caption = "A result costs again each time it is sent back to the model."
	for _, cost := range r.ToolCosts {
		t.row(cost.Tool, number(cost.Calls), terminal.Count(cost.Tokens), terminal.Dollars(cost.USD))
	}
	return t.top(mostRows)
}

func unstable(r *report.Report) Table {
	t := newTable("Unstable tasks", "task", ">success", "causes")
	for _, task := range r.Unstable {
		t.row(joined(task.ID, task.Variant), fraction(task.Success), commonest(task.Causes))
	}
	return t.top(mostRows)
}

func leaderboard(r *report.Report) Table {
	k := headlineK(r)
	for _, s := range r.Leaderboard {
		k = min(k, len(s.PassPowK))
	}
	t := newTable("Leaderboard", ">#", "variant", ">runs", ">success", ">95% interval", fmt.Sprintf(">pass^%d", max(k, 1)), ">passed", ">total", ">violations", ">price", "")
	t.Wide = true
	for i, s := range r.Leaderboard {
		allK, standing := terminal.Unknown, terminal.Cell{Text: "within noise", Style: terminal.Dim}
		if k > 0 {
			allK = percent(&s.PassPowK[k-1])
		}
		if i == 0 {
			standing = terminal.Cell{Text: "leads", Style: terminal.Green}
		} else if s.Behind {
			standing = terminal.Cell{Text: "behind", Style: terminal.Red}
		}
		row := t.row(strconv.Itoa(i+1), cmp.Or(s.Name, "(unnamed)"), number(s.Runs), rate(s.Success), interval(s.Success.Estimate, percent),
			allK, rate(s.Passed), terminal.Score(s.Total.Value), number(s.Violations), terminal.Dollars(s.USD.Value), "")
		row[len(row)-1] = standing
	}
	return t.top(mostTasks)
}

func causes(r *report.Report) Table {
	const longestBar = 30
	t := newTable("Main causes of failure", "cause", ">runs", ">of failures", "")
	t.Wide = true
	for _, c := range r.Causes {
		share := float64(c.Runs) / float64(r.Failures)
		t.row(causeName(c.Cause), number(c.Runs), percent(&share), strings.Repeat("█", max(int(share*longestBar), 1)))[3].Style = terminal.Red
	}
	return t
}

func groups(title string, all []report.Group) Table {
	t := newTable(title, strings.ToLower(title), ">tasks", ">success", ">95% interval", ">passed", ">total", ">steps", "commonest causes")
	t.Wide = true
	for _, g := range all {
		t.row(g.Name, number(g.TaskCount), rate(g.Success), interval(g.Success.Estimate, percent), rate(g.Passed),
			terminal.Score(g.Total.Value), terminal.Score(g.Steps.Value), commonest(g.Causes))
	}
	return t.top(mostTasks)
}

func tasks(title string, all []report.Task) Table {
	t := newTable(title, "task", ">success", ">passed", ">total", "a failed run", "commonest causes")
	t.Wide = true
	for _, task := range all {
		row := t.row(joined(task.ID, task.Variant), fraction(task.Success), fraction(task.Passed), terminal.Score(task.Total),
			terminal.ShortID(task.Example), commonest(task.Causes))
		row[1].Style, row[2].Style, row[4].Style = countStyle(task.Success), countStyle(task.Passed), terminal.Dim
	}
	return t
}
