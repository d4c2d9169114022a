package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/wirescore/wirescore/internal/terminal"
)

// longestBlock keeps a default report within the megabyte that a GitHub job summary may have.
const longestBlock = 16 << 10

// Markdown writes a page as GitHub-flavoured Markdown.
func Markdown(w io.Writer, page *Page) error {
	out := bufio.NewWriter(w)
	paragraph := func(format, text string) {
		if text != "" {
			fmt.Fprintf(out, format+"\n\n", escape(text))
		}
	}
	paragraph("# %s", page.Title)
	paragraph("%s", page.Subtitle)
	paragraph("**%s**", strings.ToUpper(page.Verdict.Text))
	paragraph("%s", page.Reason)
	for _, note := range page.Notes {
		paragraph("> %s", note)
	}
	for _, layer := range page.Layers {
		paragraph("## %s", layer.Title)
		for _, table := range layer.Tables {
			paragraph("### %s", table.Title)
			markdownTable(out, &table)
			paragraph("%s", table.Caption)
		}
	}
	if page.Failures > 0 {
		paragraph("## %s", "Failed cases")
		paragraph("%s", page.casesCaption())
	}
	for _, doc := range page.Cases {
		paragraph("### %s", caseTitle(doc))
		fmt.Fprintln(out, fenced(printed((*terminal.Printer).Scorecard, doc)))
		if trace := traceOf(doc); trace != "" {
			fmt.Fprintf(out, "<details><summary>Full trace</summary>\n\n%s\n</details>\n\n", fenced(trace))
		}
	}
	return out.Flush()
}

func markdownTable(out io.Writer, t *Table) {
	row := func(cells []terminal.Cell) {
		for _, cell := range cells {
			fmt.Fprintf(out, "| %s ", escape(cell.Text))
		}
		fmt.Fprintln(out, "|")
	}
	row(t.Header)
	for _, column := range t.Header {
		if fmt.Fprint(out, "|---"); column.Right {
			fmt.Fprint(out, ":")
		}
	}
	fmt.Fprintln(out, "|")
	for _, cells := range t.Rows {
		row(cells)
	}
	fmt.Fprintln(out)
}

// escape makes text one line that is no markup. GitHub links addresses and
// mentions after it has read the escapes, so an invisible joiner breaks those.
func escape(text string) string {
	var escaped strings.Builder
	text = terminal.Safe(text)
	for i, r := range text {
		switch {
		case r == '<':
			escaped.WriteString("&lt;")
			continue
		case strings.ContainsRune("\\`*_[]>|&~$#", r):
			escaped.WriteByte('\\')
		case r == '.' && strings.HasSuffix(text[:i], "www"), r == ':' && strings.HasPrefix(text[i:], "://"):
			escaped.WriteString("&#8288;")
		}
		if escaped.WriteRune(r); r == '@' && !strings.HasSuffix(text[:i], "pass") {
			escaped.WriteString("&#8288;")
		}
	}
	return escaped.String()
}

// fenced puts text in a code block whose fence it cannot close.
func fenced(text string) string {
	if len(text) > longestBlock {
		text = strings.ToValidUTF8(text[:longestBlock], "") + "\n… (the HTML and JSON reports have the rest)"
	}
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "text\n" + text + "\n" + fence + "\n"
}
