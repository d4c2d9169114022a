package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

const maxPageSize = 1000

func runFilter(r *http.Request) (store.Filter, error) {
	q := query{values: r.URL.Query()}
	filter := store.Filter{
		Agent: q.text("agent"), AgentVersion: q.text("agent_version"), Task: q.text("task"),
		Outcome: scoring.Outcome(q.text("outcome")), Source: step.Source(q.text("source")),
		Evaluation: q.text("evaluation"), Variant: q.text("variant"), Cause: scoring.Cause(q.text("cause")),
		Loop: q.flag("loop"), Violation: q.flag("violation"), Pinned: q.flag("pinned"),
		Since: q.moment("since"), Until: q.moment("until"), Search: q.text("q"),
		Before: q.number("before"), After: q.number("after"), Limit: q.limit(),
	}
	return filter, q.finish()
}

// query reads a request's parameters, and gathers what is wrong with them.
type query struct {
	values   url.Values
	known    []string
	problems []error
}

func (q *query) text(name string) string {
	q.known = append(q.known, name)
	return q.values.Get(name)
}

func parameter[T any](q *query, name, expected string, parse func(string) (T, error)) (value T) {
	text := q.text(name)
	if text == "" {
		return value
	}
	value, err := parse(text)
	if err != nil {
		q.problems = append(q.problems, fmt.Errorf("%w %s %q: give %s", store.ErrInvalid, name, text, expected))
	}
	return value
}

func (q *query) flag(name string) bool {
	return parameter(q, name, "true or false", strconv.ParseBool)
}

func (q *query) number(name string) int64 {
	return parameter(q, name, "a whole number", func(text string) (int64, error) {
		n, err := strconv.ParseUint(text, 10, 63)
		return int64(n), err
	})
}

func (q *query) limit() int {
	return int(min(cmp.Or(q.number("limit"), store.DefaultPageSize), maxPageSize))
}

func (q *query) moment(name string) time.Time {
	return parameter(q, name, "an RFC 3339 time, or an age such as 24h", func(text string) (time.Time, error) {
		if age, err := time.ParseDuration(text); err == nil {
			return time.Now().Add(-age), nil
		}
		return time.Parse(time.RFC3339, text)
	})
}

// finish also refuses unknown parameters, as a misspelt filter would otherwise match everything.
func (q *query) finish() error {
	for name := range q.values {
		if !slices.Contains(q.known, name) {
			q.problems = append(q.problems, fmt.Errorf("%w parameter %q: use one of %v", store.ErrInvalid, name, q.known))
		}
	}
	return errors.Join(q.problems...)
}
