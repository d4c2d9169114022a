package render

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/terminal"
)

var csvColumns = strings.Fields(`level name task variant trial category difficulty outcome runs success success_low success_high
	undecided passed total result process steps wasted_steps violations recovery usd cause problem`)

// record is a row by column name.
type record map[string]string

// CSV writes one table, whose column level says what a row sums: overall, a
// variant, a category, a difficulty, a task or a run. It needs [report.Options.Rows].
func CSV(w io.Writer, r *report.Report) error {
	// Without the byte order mark, Excel reads UTF-8 in the local code page.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	_ = out.Write(csvColumns) // Error reports a failed write.
	fields := make([]string, len(csvColumns))
	write := func(rec record) {
		for i, column := range csvColumns {
			fields[i] = inert(rec[column])
		}
		_ = out.Write(fields)
	}
	write(groupRecord("overall", &report.Group{Name: r.Source, Figures: r.Figures}))
	for i := range r.Leaderboard {
		write(groupRecord("variant", &r.Leaderboard[i].Group))
	}
	for i := range r.Categories {
		write(groupRecord("category", &r.Categories[i]))
	}
	for i := range r.Difficulties {
		write(groupRecord("difficulty", &r.Difficulties[i]))
	}
	for i := range r.Tasks {
		write(taskRecord(&r.Tasks[i]))
	}
	for i := range r.Rows {
		write(runRecord(&r.Rows[i]))
	}
	out.Flush()
	return out.Error()
}

// inert keeps a spreadsheet from reading text as a formula. No figure is negative.
func inert(text string) string {
	text = terminal.Safe(text)
	if strings.IndexAny(text, "=+-@＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}

func decimal(value *float64) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(math.Round(*value*1e6)/1e6, 'f', -1, 64)
}

func ratio(yes, n int) string {
	if n == 0 {
		return ""
	}
	return decimal(new(float64(yes) / float64(n)))
}

func mainCause(causes []report.CauseCount) string {
	if len(causes) == 0 {
		return ""
	}
	return string(causes[0].Cause)
}

func groupRecord(level string, g *report.Group) record {
	return record{
		"level": level, "name": g.Name, "runs": strconv.Itoa(g.Runs), "undecided": strconv.Itoa(g.Success.Undecided),
		"success": decimal(g.Success.Value), "success_low": decimal(g.Success.Low), "success_high": decimal(g.Success.High),
		"passed": decimal(g.Passed.Value), "total": decimal(g.Total.Value), "result": decimal(g.Result.Value), "process": decimal(g.Process.Value),
		"steps": decimal(g.Steps.Value), "wasted_steps": strconv.Itoa(g.WastedSteps), "violations": strconv.Itoa(g.Violations),
		"recovery": decimal(g.Recovery.Value), "usd": decimal(g.USD.Value), "cause": mainCause(g.Causes),
	}
}

func taskRecord(t *report.Task) record {
	return record{
		"level": "task", "name": t.Name, "task": t.ID, "variant": t.Variant, "category": t.Category, "difficulty": t.Difficulty,
		"runs": strconv.Itoa(t.Runs), "success": ratio(t.Success.Yes, t.Success.N), "undecided": strconv.Itoa(t.Success.Undecided),
		"passed": ratio(t.Passed.Yes, t.Passed.N), "total": decimal(t.Total), "cause": mainCause(t.Causes),
	}
}

func runRecord(r *report.Row) record {
	rec := record{
		"level": "run", "name": r.ID, "task": r.Task, "variant": r.Variant, "category": r.Category, "difficulty": r.Difficulty,
		"outcome": r.Outcome, "runs": "1", "passed": map[string]string{"passed": "1", "failed": "0"}[r.Outcome],
		"total": decimal(r.Total), "result": decimal(r.Result), "process": decimal(r.Process), "usd": decimal(r.USD),
		"steps": strconv.Itoa(r.Steps), "wasted_steps": strconv.Itoa(r.WastedSteps), "violations": strconv.Itoa(r.Violations),
		"recovery": ratio(r.Recovery.Recovered, r.Recovery.Episodes), "cause": string(r.Cause), "problem": r.Problem,
	}
	if r.Trial != nil {
		rec["trial"] = strconv.Itoa(*r.Trial)
	}
	if r.Succeeded != nil {
		rec["success"] = map[bool]string{true: "1", false: "0"}[*r.Succeeded]
	}
	return rec
}
