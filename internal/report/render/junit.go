package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each category and a test case for each run. A spoiled or
// partial run is an error; an undecided run or a replay is skipped. It needs [report.Options.Rows].
func JUnit(w io.Writer, r *report.Report) error {
	all := junitSuites{junitCounts: junitCounts{Name: terminal.Safe(r.Source)}}
	suites := map[string]*junitSuite{}
	for i := range r.Rows {
		row := &r.Rows[i]
		name := terminal.Safe(cmp.Or(row.Category, "runs"))
		if suites[name] == nil {
			suites[name] = &junitSuite{junitCounts: junitCounts{Name: name}, Properties: properties(r, row.Category)}
		}
		c := testCase(row, r.Cases)
		suites[name].Cases = append(suites[name].Cases, c)
		suites[name].count(&c)
		all.count(&c)
	}
	for _, name := range slices.Sorted(maps.Keys(suites)) {
		all.Suites = append(all.Suites, suites[name])
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(all); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

func (n *junitCounts) count(c *junitCase) {
	switch n.Tests++; {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}

func properties(r *report.Report, category string) (all []junitProperty) {
	add := func(prefix string, g *report.Group) {
		rec := groupRecord("", g)
		for _, name := range []string{"success", "passed", "total", "process", "recovery", "violations"} {
			if rec[name] != "" {
				all = append(all, junitProperty{prefix + name, rec[name]})
			}
		}
	}
	add("overall.", &report.Group{Figures: r.Figures})
	if i := slices.IndexFunc(r.Categories, func(g report.Group) bool { return g.Name == category }); i >= 0 {
		add("category.", &r.Categories[i])
	}
	return all
}

func testCase(row *report.Row, cases []*scoring.Document) junitCase {
	// CI servers follow a test by its name, so a trial's name stays the same from build to build.
	name := row.ID
	if row.Trial != nil && row.Task != "" {
		name = fmt.Sprintf("%s, trial %d", row.Task, *row.Trial)
	}
	c := junitCase{
		Class: terminal.Safe(cmp.Or(row.Task, row.Agent, "runs")), Name: terminal.Safe(joined(name, row.Variant)), Seconds: float64(row.Duration.Milliseconds()) / 1000,
	}
	message := &junitMessage{Message: terminal.Safe(joined(row.Outcome, row.Problem))}
	switch row.Outcome {
	case string(scoring.OutcomePassed):
	case string(scoring.OutcomeFailed):
		c.Failure, message.Type, message.Text = message, terminal.Safe(string(row.Cause)), "run "+terminal.Safe(row.ID)
		if i := slices.IndexFunc(cases, func(doc *scoring.Document) bool { return doc.ID == row.ID && doc.Labels == row.Labels }); i >= 0 {
			message.Text, c.Output = printed((*terminal.Printer).Scorecard, cases[i]), traceOf(cases[i])
		}
	case report.OutcomeSpoiled, string(scoring.OutcomePartial):
		c.Error = message
	default:
		c.Skipped = message
	}
	return c
}
