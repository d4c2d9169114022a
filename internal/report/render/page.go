// Package render writes reports, comparisons and gates. Each is laid out once,
// as a [Page], which the text, Markdown and HTML writers share.
package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/report/stats"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
)

// Page is a document in no particular format. All its text may come from anyone.
type Page struct {
	Title, Subtitle string
	// Verdict and Reason head a comparison or a gate.
	Verdict terminal.Cell
	Reason  string
	Notes   []string
	// Tiles repeat the main figures, for formats that have room.
	Tiles  []Tile
	Layers []Layer
	// Cases are shown in full, out of Failures.
	Cases    []*scoring.Document
	Failures int
}

// Tile is a headline figure.
type Tile struct{ Label, Value, Detail string }

// Layer is a titled group of tables.
type Layer struct {
	Title  string
	Tables []Table
}

// Table has a header cell for each column, which also aligns it.
type Table struct {
	Title, Caption string
	Header         []terminal.Cell
	Rows           [][]terminal.Cell
	// Chart draws the rows, for formats that can. With ChartOnly it replaces them.
	Chart     *Chart
	ChartOnly bool
	Wide      bool
}

// add keeps the tables that have rows.
func (p *Page) add(title string, tables ...Table) {
	layer := Layer{Title: title}
	for _, table := range tables {
		if len(table.Rows) > 0 {
			layer.Tables = append(layer.Tables, table)
		}
	}
	if len(layer.Tables) > 0 {
		p.Layers = append(p.Layers, layer)
	}
}

// newTable takes the columns' names; one that starts with ">" holds figures.
func newTable(title string, columns ...string) Table {
	t := Table{Title: title}
	for _, column := range columns {
		name, right := strings.CutPrefix(column, ">")
		t.Header = append(t.Header, terminal.Cell{Text: name, Style: terminal.Dim, Right: right})
	}
	return t
}

// row adds a row, and returns it so that cells can be styled.
func (t *Table) row(texts ...string) []terminal.Cell {
	row := terminal.Cells(terminal.Plain, texts...)
	for i := range row {
		row[i].Right = t.Header[i].Right
	}
	t.Rows = append(t.Rows, row)
	return row
}

// top keeps the first rows, and says how many there were.
func (t Table) top(most int) Table {
	if len(t.Rows) > most {
		t.Caption = strings.TrimSpace(fmt.Sprintf("%s The first %d of %d; JSON has them all.", t.Caption, most, len(t.Rows)))
		t.Rows = t.Rows[:most]
	}
	return t
}

func (p *Page) casesCaption() string {
	if len(p.Cases) == p.Failures {
		return ""
	}
	return fmt.Sprintf("%d of %d are shown; --cases shows more.", len(p.Cases), p.Failures)
}

func percent(share *float64) string {
	if share == nil {
		return terminal.Unknown
	}
	return terminal.Score(new(*share*100)) + "%"
}

func whole(n *float64) string {
	if n == nil {
		return terminal.Unknown
	}
	return terminal.Count(new(int64(*n + 0.5)))
}

func number(n int) string { return terminal.Count(new(int64(n))) }

func signed(change float64) string {
	text := terminal.Score(&change)
	if text == "0" || text == "-0" {
		return "0"
	}
	if change > 0 {
		return "+" + text
	}
	return text
}

func interval(e stats.Estimate, format func(*float64) string) string {
	if e.Low == nil {
		return ""
	}
	return format(e.Low) + " to " + format(e.High)
}

// rate tells a rate that is undecided from one that has nothing to measure.
func rate(r report.Rate) string {
	if r.N == 0 && r.Undecided > 0 {
		return "undecided"
	}
	return percent(r.Value)
}

func fraction(c report.Count) string {
	switch {
	case c == report.Count{}:
		return terminal.Unknown
	case c.N == 0:
		return strconv.Itoa(c.Undecided) + " undecided"
	case c.Undecided > 0:
		return fmt.Sprintf("%d/%d, %d undecided", c.Yes, c.N, c.Undecided)
	default:
		return fmt.Sprintf("%d/%d", c.Yes, c.N)
	}
}

func countStyle(c report.Count) terminal.Style {
	switch {
	case c == report.Count{}:
		return terminal.Plain
	case c.Undecided > 0 || c.Yes > 0 && c.Yes < c.N:
		return terminal.Yellow
	case c.Yes == 0:
		return terminal.Red
	default:
		return terminal.Green
	}
}

func causeName(cause scoring.Cause) string { return strings.ReplaceAll(string(cause), "_", " ") }

func commonest(causes []report.CauseCount) string {
	names := make([]string, min(len(causes), 3))
	for i := range names {
		names[i] = fmt.Sprintf("%s (%d)", causeName(causes[i].Cause), causes[i].Runs)
	}
	return strings.Join(names, ", ")
}

// joined leaves the empty parts out.
func joined(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}
