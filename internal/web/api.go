package web

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

const maxBodyBytes = 64 << 10

type api struct{ Options }

func (a *api) route(mux *http.ServeMux) {
	for pattern, answer := range map[string]endpoint{
		"GET /api/runs":                  a.runs,
		"GET /api/facets":                a.facets,
		"GET /api/runs/{id}":             a.run,
		"GET /api/runs/{id}/summary":     a.summary,
		"GET /api/runs/{id}/history":     a.history,
		"PUT /api/runs/{id}/pin":         a.pin,
		"DELETE /api/runs/{id}/pin":      a.pin,
		"GET /api/evaluations":           a.evaluations,
		"GET /api/evaluations/{id}":      a.evaluation,
		"GET /api/report":                a.report,
		"GET /api/compare":               a.compare,
		"GET /api/causes":                causes,
		"GET /api/reviews":               a.reviews,
		"GET /api/reviews/{id}":          a.review,
		"PUT /api/reviews/{id}/decision": a.decide,
	} {
		mux.Handle(pattern, answer)
	}
}

// endpoint answers a request with a value to encode as JSON.
type endpoint func(*http.Request) (any, error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
	w.Header().Set("Content-Type", "application/json")
	answer, err := e(r)
	if err != nil {
		w.WriteHeader(statusOf(err))
		answer = map[string]string{"error": err.Error()}
	}
	// An error from here on means that the client has gone.
	if doc, ok := answer.(*scoring.Document); ok {
		_ = doc.WriteJSON(w)
		return
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func statusOf(err error) int {
	switch {
	case errors.As(err, new(*report.IncomparableError)):
		return http.StatusConflict
	case errors.Is(err, store.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, store.ErrInvalid), errors.Is(err, store.ErrAmbiguous):
		return http.StatusBadRequest
	case errors.Is(err, store.ErrLocked):
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

func (a *api) runs(r *http.Request) (any, error) {
	filter, err := runFilter(r)
	if err != nil {
		return nil, err
	}
	return a.Store.List(r.Context(), filter)
}

func (a *api) facets(r *http.Request) (any, error) {
	filter, err := runFilter(r)
	if err != nil {
		return nil, err
	}
	return a.Store.Facets(r.Context(), filter)
}

func (a *api) run(r *http.Request) (any, error) {
	return a.Store.Get(r.Context(), r.PathValue("id"))
}

func (a *api) summary(r *http.Request) (any, error) {
	return a.Store.Summary(r.Context(), r.PathValue("id"))
}

func (a *api) history(r *http.Request) (any, error) {
	return a.Store.History(r.Context(), r.PathValue("id"))
}

func (a *api) pin(r *http.Request) (any, error) {
	id, err := a.Store.SetPinned(r.Context(), r.PathValue("id"), r.Method == http.MethodPut)
	if err != nil {
		return nil, err
	}
	return a.Store.Summary(r.Context(), id)
}

func (a *api) evaluations(r *http.Request) (any, error) {
	return a.Store.Evaluations(r.Context())
}

func (a *api) evaluation(r *http.Request) (any, error) {
	return a.Store.Evaluation(r.Context(), r.PathValue("id"))
}
