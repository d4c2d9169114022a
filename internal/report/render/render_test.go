package render

import (
	"encoding/csv"
	"encoding/xml"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store/storetest"
)

const markup = "=1+1 退款|<img src=x> [a](b)\n```\n\x1b[2J\x00]]></pre><script>"

// awkward has markup in every text that an agent or a file supplies.
func awkward() *report.Report {
	tally := report.NewTally(report.Source{Label: markup}, report.Options{Cases: 5, Rows: true})
	failed, spoiled, undecided := storetest.Looping(markup, markup, 4), storetest.Passed("s", "hi"), storetest.Passed("u", "hi")
	card := &failed.Scorecard
	failed.Steps[1].Name, failed.Steps[1].Result, card.Diagnosis.Summary = markup, markup, markup
	card.Findings[0].Message, card.Findings[0].Evidence, card.Cost.ByTool = markup, markup, []scoring.ToolCost{{Tool: markup}}
	spoiled.Spoiled, undecided.Scorecard.Passed = markup, nil
	for i, doc := range []*scoring.Document{failed, storetest.Passed("p", "hi"), spoiled, undecided} {
		doc.Task, doc.Trial, doc.Scorecard.Succeeded = markup, new(i+1), doc.Scorecard.Passed
		doc.Scorecard.Task = &scoring.TaskInfo{ID: markup, Name: markup, Category: markup}
		tally.Add(doc)
	}
	return tally.Report()
}

func written[T any](t *testing.T, write func(io.Writer, T) error, data T) string {
	var out strings.Builder
	require.NoError(t, write(&out, data))
	assert.Contains(t, out.String(), "退款")
	assert.NotContains(t, out.String(), "\x1b")
	assert.NotContains(t, out.String(), "\x00")
	return out.String()
}

func TestTextHasTheLayersInOrder(t *testing.T) {
	text := written(t, func(w io.Writer, page *Page) error {
		Text(terminal.NewPrinter(w), page, true)
		return nil
	}, Report(awkward()))
	assert.Regexp(t, `(?s)Overall.*1/2, 1 undecided.*pass\^k.*By task type.*Failed cases.*error +step 7.*▶ 7.*reasoning:`, text)
}

func TestHTMLLoadsAndRunsNothing(t *testing.T) {
	root, err := html.Parse(strings.NewReader(written(t, HTML, Report(awkward()))))
	require.NoError(t, err)
	elements := map[string]int{}
	for node := range root.Descendants() {
		if node.Type == html.ElementNode {
			elements[node.Data]++
		}
		for _, attribute := range node.Attr {
			if attribute.Key == "src" || attribute.Key == "href" {
				assert.Equal(t, "#case0-7", attribute.Val)
			}
		}
	}
	assert.Equal(t, []int{0, 0, 0, 2, 1}, []int{elements["script"], elements["img"], elements["link"], elements["svg"], elements["pre"]})
}

func TestMarkdownKeepsTextText(t *testing.T) {
	text := written(t, Markdown, Report(awkward()))
	outside := regexp.MustCompile("(?s)\n````text\n.*?\n````\n").ReplaceAllString(text, "")
	assert.NotRegexp(t, "<img|<script|```|[^\\\\]\\[a|退款\\|", outside)
	assert.Contains(t, outside, "<details>")
	assert.Equal(t, "pass@k @&#8288;team http&#8288;://x", escape("pass@k @team http://x"))
}

func TestCSVHoldsNoFormula(t *testing.T) {
	text, marked := strings.CutPrefix(written(t, CSV, awkward()), "\uFEFF")
	assert.True(t, marked)
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	var levels []string
	for _, row := range rows[1:] {
		levels = append(levels, row[0]+" "+row[slices.Index(rows[0], "success")])
		for _, cell := range row {
			assert.NotRegexp(t, `^[=+@-]`, cell)
		}
	}
	assert.Equal(t, []string{"overall 0.5", "category 0.5", "task 0.5", "run 0", "run 1", "run 1", "run "}, levels)
}

func TestJUnitCountsEachOutcome(t *testing.T) {
	var all junitSuites
	require.NoError(t, xml.Unmarshal([]byte(written(t, JUnit, awkward())), &all))
	assert.Equal(t, []int{4, 1, 1, 1}, []int{all.Tests, all.Failures, all.Errors, all.Skipped})
	failure := all.Suites[0].Cases[0]
	assert.Contains(t, failure.Failure.Text, "▶ 7")
	assert.Contains(t, failure.Output, "]]></pre>")
}
