package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// DefaultPageSize is the length of a page whose filter sets no limit.
const DefaultPageSize = 50

// Page is part of a list of runs.
type Page struct {
	Runs []Summary `json:"runs"`
	// Next is the [Filter.Before] of the following page, and 0 on the last one.
	Next int64 `json:"next,omitempty"`
}

// List gives a page of summaries, the most recently saved first.
func (s *Store) List(ctx context.Context, filter Filter) (Page, error) {
	limit := cmp.Or(max(filter.Limit, 0), DefaultPageSize)
	newest, args := filter.newest(limit + 1)
	runs, err := collect(ctx, s.reader, (*Summary).columns, selectSummaries+"WHERE seq IN ("+newest+") ORDER BY seq DESC", args...)
	if len(runs) > limit {
		return Page{Runs: runs[:limit], Next: runs[limit-1].Seq}, nil
	}
	return Page{Runs: runs}, s.explain(err)
}

// Facets count runs by the values that they can be filtered on.
type Facets struct {
	Total int `json:"total"`
	// Values is keyed by evaluation, variant, agent, agent_version, task, source,
	// outcome and cause. Each list has the commonest value first.
	Values map[string][]Count `json:"values"`
}

// Count says how many runs have a value.
type Count struct {
	Value string `json:"value"`
	Runs  int    `json:"runs"`
}

// facetColumns are in the order of the index runs_by_label.
var facetColumns = [...]string{"evaluation", "variant", "agent", "agent_version", "task", "source", "outcome", "cause"}

// facetGroup is the runs that agree in every facet.
type facetGroup struct {
	values [len(facetColumns)]string
	runs   int
}

func (g *facetGroup) columns() []any {
	columns := []any{&g.runs}
	for i := range g.values {
		columns = append(columns, &g.values[i])
	}
	return columns
}

// Facets counts the runs that match a filter, whose limit is ignored.
func (s *Store) Facets(ctx context.Context, filter Filter) (Facets, error) {
	// The plus keeps SQLite on the index, which has the runs grouped already.
	c := filter.conditions()
	filter.addSearch(&c, "+seq IN (SELECT seq FROM words WHERE %s)")
	names := strings.Join(facetColumns[:], ", ")
	groups, err := collect(ctx, s.reader, (*facetGroup).columns,
		"SELECT count(*), "+names+" FROM runs"+c.String()+" GROUP BY "+names, c.args...)
	facets := Facets{Values: map[string][]Count{}}
	for i := range groups {
		facets.Total += groups[i].runs
	}
	for column, name := range facetColumns {
		facets.Values[name] = countValues(groups, column)
	}
	return facets, s.explain(err)
}

func countValues(groups []facetGroup, column int) []Count {
	runs := map[string]int{}
	for i := range groups {
		runs[groups[i].values[column]] += groups[i].runs
	}
	delete(runs, "")
	counts := make([]Count, 0, len(runs))
	for _, value := range slices.Sorted(maps.Keys(runs)) {
		counts = append(counts, Count{value, runs[value]})
	}
	slices.SortStableFunc(counts, func(a, b Count) int { return b.Runs - a.Runs })
	return counts
}
