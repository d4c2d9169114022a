package store

import (
	"fmt"
	"strings"
	"time"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// Filter selects runs. Every field that is set must match, so the zero value selects all.
type Filter struct {
	Agent        string
	AgentVersion string
	Task         string
	Outcome      scoring.Outcome
	Source       step.Source
	// Evaluation is a whole id; see [Store.Evaluation].
	Evaluation string
	Variant    string
	Cause      scoring.Cause
	// Loop, Violation and Pinned keep only the runs that have or are one.
	Loop, Violation, Pinned bool
	// Since and Until bound a run's start. Until is exclusive.
	Since, Until time.Time
	// Search holds words that must all occur in the run, or the start of its id.
	Search string

	// Before keeps the runs whose [Summary.Seq] is lower; see [Page.Next].
	Before int64
	// After keeps the runs whose [Summary.Seq] is higher: those that are new since a list was read.
	After int64
	// Limit keeps only the newest runs. Zero is no limit, except in [Store.List].
	Limit int
}

// conditions is a WHERE clause under construction.
type conditions struct {
	terms []string
	args  []any
}

func (c *conditions) add(wanted bool, term string, args ...any) {
	if wanted {
		c.terms, c.args = append(c.terms, term), append(c.args, args...)
	}
}

func (c *conditions) String() string {
	if len(c.terms) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.terms, " AND ")
}

// conditions covers every field but the search and the limit.
func (f *Filter) conditions() (c conditions) {
	c.add(f.Agent != "", "agent = ?", f.Agent)
	c.add(f.AgentVersion != "", "agent_version = ?", f.AgentVersion)
	c.add(f.Task != "", "task = ?", f.Task)
	c.add(f.Outcome != "", "outcome = ?", f.Outcome)
	c.add(f.Source != "", "source = ?", f.Source)
	c.add(f.Evaluation != "", "evaluation = ?", f.Evaluation)
	c.add(f.Variant != "", "variant = ?", f.Variant)
	c.add(f.Cause != "", "cause = ?", f.Cause)
	c.add(f.Loop, "loops > 0")
	c.add(f.Violation, "violations > 0")
	c.add(f.Pinned, "pinned")
	c.add(!f.Since.IsZero(), "started_ms >= ?", f.Since.UnixMilli())
	c.add(!f.Until.IsZero(), "started_ms < ?", f.Until.UnixMilli())
	c.add(f.Before > 0, "seq < ?", f.Before)
	c.add(f.After > 0, "seq > ?", f.After)
	return c
}

// addSearch adds the filter's search, as a condition on the words table inside template.
func (f *Filter) addSearch(c *conditions, template string) bool {
	search := strings.TrimSpace(f.Search)
	if search == "" {
		return false
	}
	words := queryWords(search)
	const matches = "(? AND wirescore_has_words(hashes, ?) OR ? AND +seq IN (SELECT seq FROM runs WHERE id >= ? AND id < ?))"
	c.add(true, fmt.Sprintf(template, matches), len(words) > 0, words, len(search) >= minSearchedPrefix, search, afterPrefix(search))
	return true
}

// newest gives a query for the seq of the newest matching runs. A search reads
// the words backwards, and stops as soon as it has enough.
func (f *Filter) newest(limit int) (string, []any) {
	c, tables := f.conditions(), "runs"
	if f.addSearch(&c, "%s") {
		tables = "words CROSS JOIN runs USING (seq)"
	}
	return "SELECT seq FROM " + tables + c.String() + " ORDER BY seq DESC LIMIT ?", append(c.args, limit)
}

// minSearchedPrefix keeps short words such as "bad" from matching hexadecimal ids by chance.
const minSearchedPrefix = 6

// afterPrefix sorts after every UTF-8 text that starts with prefix.
func afterPrefix(prefix string) string { return prefix + "\xff" }
