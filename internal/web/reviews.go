package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

func causes(*http.Request) (any, error) { return scoring.Causes, nil }

// reviews leaves out the briefs, each of which holds a transcript.
func (a *api) reviews(r *http.Request) (any, error) {
	q := query{values: r.URL.Query()}
	filter := store.ReviewFilter{Run: q.text("run"), Waiting: q.flag("waiting"), Decided: q.flag("decided"), Limit: q.limit()}
	if err := q.finish(); err != nil {
		return nil, err
	}
	items, err := a.Store.Reviews(r.Context(), filter)
	for i := range items {
		items[i].Brief = nil
	}
	return items, err
}

func (a *api) review(r *http.Request) (any, error) { return a.findReview(r) }

func (a *api) findReview(r *http.Request) (store.Review, error) {
	missing := fmt.Errorf("review %q: %w", r.PathValue("id"), store.ErrNotFound)
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil || id <= 0 {
		return store.Review{}, missing
	}
	found, err := a.Store.Reviews(r.Context(), store.ReviewFilter{ID: id})
	if len(found) == 0 {
		return store.Review{}, cmp.Or(err, missing)
	}
	return found[0], err
}

func (a *api) decide(r *http.Request) (any, error) {
	item, err := a.findReview(r)
	if err != nil {
		return nil, err
	}
	var decision store.Decision
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&decision); err != nil {
		return nil, fmt.Errorf("%w decision: %w", store.ErrInvalid, err)
	}
	return review.Decide(r.Context(), a.Store, item.ID, decision)
}
