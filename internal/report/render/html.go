package render

import (
	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
)

var classes = map[terminal.Style]string{
	terminal.Bold: "strong", terminal.Dim: "dim", terminal.Red: "bad", terminal.Green: "good", terminal.Yellow: "warn",
}

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"css":   func() template.CSS { return template.CSS(pageCSS) },
		"class": classOf, "safe": terminal.SafeLines, "score": terminal.Score, "cause": causeName,
		"draw": (*Chart).draw, "casesCaption": (*Page).casesCaption, "caseTitle": caseTitle, "trace": traceOf,
		"steps": stepRows, "problem": problemOf,
		"wrong": func(doc *scoring.Document, i int) bool {
			d := doc.Scorecard.Diagnosis
			return d != nil && d.Step != nil && *d.Step == i
		},
		"left": func(m mark) int { return m.X - m.Width/2 },
	}).Parse(pageHTML))
})

// HTML writes a page as one file that loads nothing and runs no script.
func HTML(w io.Writer, page *Page) error { return pageTemplate().Execute(w, page) }

func classOf(cell terminal.Cell) string {
	class := classes[cell.Style]
	if cell.Right {
		class += " figure"
	}
	if strings.HasPrefix(cell.Text, "█") {
		class += " bar"
	}
	return strings.TrimSpace(class)
}

func stepRows(doc *scoring.Document) [][]terminal.Cell {
	const longestGist = 240
	rows := terminal.NewPrinter(io.Discard).StepRows(doc)
	for _, row := range rows {
		row[len(row)-1].Text = terminal.Clip(row[len(row)-1].Text, longestGist)
	}
	return rows
}

func problemOf(doc *scoring.Document) string {
	_, problem := report.MainProblem(&doc.Scorecard)
	return terminal.Clip(problem, 160)
}
