package web

import (
	"fmt"
	"net/http"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/store"
)

// report leaves the failed cases out: the page lists them from /api/runs.
func (a *api) report(r *http.Request) (any, error) {
	source, err := a.source(r, "source")
	if err != nil {
		return nil, err
	}
	return report.Load(r.Context(), source, report.Options{})
}

func (a *api) compare(r *http.Request) (any, error) {
	var tallies [2]*report.Tally
	for i, side := range []string{"a", "b"} {
		source, err := a.source(r, side)
		if err != nil {
			return nil, err
		}
		if tallies[i], err = source.Tally(r.Context(), report.Options{}); err != nil {
			return nil, err
		}
	}
	return report.Compare(tallies[0], tallies[1])
}

// source reads a parameter that names stored runs. It can never name a file.
func (a *api) source(r *http.Request, name string) (report.Source, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return report.Source{}, fmt.Errorf("%w request: %s must name an evaluation, last, live or all", store.ErrInvalid, name)
	}
	return report.Stored(r.Context(), a.Store, text)
}
