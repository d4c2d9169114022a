package terminal

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Style is an ANSI display attribute.
type Style string

// The styles that wirescore uses.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
)

const (
	defaultWidth = 120
	minWidth     = 60
)

// Printer writes to a terminal, or plain text to anything else.
type Printer struct {
	out    io.Writer
	colour bool
	// Width is the number of columns that a line should keep within.
	Width int
}

// NewPrinter uses colour only on a terminal, and honours NO_COLOR.
func NewPrinter(out io.Writer) *Printer {
	p := &Printer{out: out, Width: defaultWidth}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		width, _, _ := term.GetSize(int(file.Fd()))
		p.Width = max(cmp.Or(width, defaultWidth), minWidth)
	}
	return p
}

// Linef writes one line. Text from an agent must go through [Safe] or [Clip] first.
func (p *Printer) Linef(format string, args ...any) {
	_, _ = fmt.Fprintf(p.out, format+"\n", args...)
}

// Paint styles text if colour is on.
func (p *Printer) Paint(style Style, text string) string {
	if !p.colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Cell is one entry of a table. Its text may come from anyone.
type Cell struct {
	Text  string
	Style Style
	Right bool
}

// Cells makes a row in one style.
func Cells(style Style, texts ...string) []Cell {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i] = Cell{Text: text, Style: style}
	}
	return row
}

// Table writes rows in aligned columns. It counts columns as terminals do,
// which text/tabwriter does not for Chinese, and clips the last to the width.
func (p *Printer) Table(indent string, rows [][]Cell) {
	const widestCell, narrowestLast = 48, 24
	var widths []int
	for _, row := range rows {
		for i := range max(len(row)-1, 0) {
			row[i].Text = Clip(row[i].Text, widestCell)
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(row[i].Text))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		used := len(indent)
		for i, cell := range row {
			if i == len(row)-1 {
				line.WriteString(p.Paint(cell.Style, Clip(cell.Text, max(p.Width-used, narrowestLast))))
			} else if widths[i] > 0 {
				line.WriteString(p.padded(cell, widths[i]) + "  ")
				used += widths[i] + 2
			}
		}
		p.Linef("%s%s", indent, strings.TrimRight(line.String(), " "))
	}
}

func (p *Printer) padded(cell Cell, width int) string {
	padding := strings.Repeat(" ", width-uniseg.StringWidth(cell.Text))
	if cell.Right {
		return padding + p.Paint(cell.Style, cell.Text)
	}
	return p.Paint(cell.Style, cell.Text) + padding
}
