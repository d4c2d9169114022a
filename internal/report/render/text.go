package render

import (
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
)

// Text writes a page for a terminal, with each case's full trace if asked.
func Text(p *terminal.Printer, page *Page, traces bool) {
	if page.Title != "" {
		p.Linef("%s", p.Paint(terminal.Bold, terminal.Safe(page.Title)))
	}
	caption(p, "", page.Subtitle)
	if v := page.Verdict; v.Text != "" {
		p.Linef("\n%s", strings.TrimSpace(p.Paint(terminal.Bold, p.Paint(v.Style, strings.ToUpper(v.Text)))+"  "+terminal.Safe(page.Reason)))
	}
	if len(page.Notes) > 0 {
		p.Linef("")
	}
	for _, note := range page.Notes {
		p.Linef("%s %s", p.Paint(terminal.Yellow, "note:"), strings.ReplaceAll(terminal.SafeLines(note), "\n", "\n      "))
	}
	for _, layer := range page.Layers {
		heading(p, layer.Title)
		for _, table := range layer.Tables {
			p.Linef("\n%s", p.Paint(terminal.Bold, table.Title))
			rows := slices.Insert(slices.Clone(table.Rows), 0, table.Header)
			for i, row := range rows {
				// The printer pads every column but the last, so figures get an empty one after them.
				if rows[i] = slices.Clone(row); row[len(row)-1].Right {
					rows[i] = append(rows[i], terminal.Cell{})
				}
			}
			p.Table("  ", rows)
			caption(p, "  ", table.Caption)
		}
	}
	if page.Failures > 0 {
		heading(p, "Failed cases")
		caption(p, "", page.casesCaption())
	}
	for _, doc := range page.Cases {
		p.Linef("")
		if p.Scorecard(doc); traces {
			p.Transcript(doc)
		}
	}
	if len(page.Cases) > 0 && !traces {
		caption(p, "\n", "--trace adds everything that was said and done.")
	}
}

func heading(p *terminal.Printer, title string) {
	if title != "" {
		p.Linef("\n%s", p.Paint(terminal.Bold, "── "+title+" "+strings.Repeat("─", max(56-len(title), 2))))
	}
}

func caption(p *terminal.Printer, indent, text string) {
	if text != "" {
		p.Linef("%s%s", indent, p.Paint(terminal.Dim, terminal.Safe(text)))
	}
}

// printed is what a printer's method writes of a run, without colour.
func printed(write func(*terminal.Printer, *scoring.Document), doc *scoring.Document) string {
	var text strings.Builder
	write(terminal.NewPrinter(&text), doc)
	return strings.Trim(text.String(), "\n")
}

func traceOf(doc *scoring.Document) string { return printed((*terminal.Printer).Transcript, doc) }

func caseTitle(doc *scoring.Document) string {
	trial := ""
	if doc.Trial != nil {
		trial = "trial " + number(*doc.Trial)
	}
	return joined(doc.Task, doc.Variant, trial, "run "+terminal.ShortID(doc.ID))
}
