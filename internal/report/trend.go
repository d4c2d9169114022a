package report

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/store"
)

// trendLength is the most earlier evaluations that are looked at.
const trendLength = 9

// Load reports on a source, with the trend if it is a stored evaluation.
func Load(ctx context.Context, source Source, options Options) (*Report, error) {
	t, err := source.Tally(ctx, options)
	if err != nil {
		return nil, err
	}
	r := t.Report()
	if source.Evaluation == nil {
		return r, nil
	}
	return r, t.addTrend(ctx, r)
}

func (t *Tally) addTrend(ctx context.Context, r *Report) error {
	earlier, err := t.earlierEvaluations(ctx)
	if err != nil {
		return err
	}
	var unlike int
	for _, e := range slices.Backward(earlier) {
		source := t.source
		source.Evaluation, source.Filter.Evaluation = &e, e.ID
		switch old, err := source.Tally(ctx, Options{}); {
		case errors.Is(err, store.ErrNotFound):
		case err != nil:
			return err
		case checkComparable(old, t) != nil || len(tasksMissing(t.sorted(), old.sorted())) > 0:
			unlike++
		default:
			r.Trend = append(r.Trend, old.point(t))
		}
	}
	if len(r.Trend) > 0 {
		r.Trend = append(r.Trend, t.point(t))
	}
	if unlike > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Left out of the trend: %s with another rubric, other tasks or another judge.", terminal.Plural(unlike, "earlier evaluation")))
	}
	return nil
}

// earlierEvaluations are those of the same suite and variants, newest first.
func (t *Tally) earlierEvaluations(ctx context.Context) ([]store.Evaluation, error) {
	all, err := t.source.db.Evaluations(ctx)
	own := t.source.Evaluation
	at := slices.IndexFunc(all, func(e store.Evaluation) bool { return e.ID == own.ID })
	earlier := slices.DeleteFunc(all[at+1:], func(e store.Evaluation) bool {
		sameSuite := e.SuiteHash == own.SuiteHash || filepath.Clean(e.Suite) == filepath.Clean(own.Suite)
		return !sameSuite || t.source.Filter.Variant == "" && !slices.Equal(e.Variants, own.Variants)
	})
	return earlier[:min(len(earlier), trendLength)], err
}

// point gives the figures on the tasks that the latest evaluation has.
func (t *Tally) point(latest *Tally) Point {
	var shared cells
	for _, p := range pairUp(t.sorted(), latest.sorted()) {
		shared = append(shared, p.a...)
	}
	e, f := t.source.Evaluation, shared.figures()
	return Point{Evaluation: e.ID, Name: e.Name, Started: e.Started, Runs: f.Runs, Success: f.Success, Total: f.Total}
}
