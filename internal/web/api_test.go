package web_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/internal/web"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

func serve(tb testing.TB, options web.Options) *httptest.Server {
	tb.Helper()
	server := httptest.NewServer(web.Handler(options))
	tb.Cleanup(server.Close)
	return server
}

// call sends a request such as "PUT /path BODY", with headers as name and value in turn.
func call(tb testing.TB, server *httptest.Server, line string, headers ...string) (*http.Response, string) {
	tb.Helper()
	parts := append(strings.SplitN(line, " ", 3), "")
	request, err := http.NewRequestWithContext(tb.Context(), parts[0], server.URL+parts[1], strings.NewReader(parts[2]))
	require.NoError(tb, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := server.Client().Do(request)
	require.NoError(tb, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(tb, err)
	return response, string(body)
}

func TestAPI(t *testing.T) {
	looping := storetest.Looping("组/1?#", "退货率", 4)
	db := storetest.Open(t, storetest.Passed("a1", "hello"), storetest.Passed(looping.ID, ""), looping, storetest.Passed("a2", ""))
	require.NoError(t, db.Enqueue(t.Context(), store.Review{Run: "a1", Question: "Polite?", Brief: json.RawMessage(`{"evidence":"Hi."}`)}))
	server := serve(t, web.Options{Store: db})
	run := "/api/runs/" + url.PathEscape(looping.ID)

	for _, c := range []struct {
		request    string
		status     int
		path, want string
	}{
		{"GET /api/runs", 200, "runs.#.id", `["a2","组/1?#","a1"]`},
		{"GET /api/runs?limit=1", 200, "next", "3"},
		{"GET /api/runs?before=3&after=1", 200, "runs.#.seq", "[2]"},
		{"GET /api/runs?outcome=failed&loop=true&since=2026-01-01T00:00:00Z&q=" + url.QueryEscape("退货"), 200, "runs.#", "1"},
		{"GET /api/runs?agent=nobody&until=1h", 200, "runs", "[]"},
		{"GET /api/runs?agnet=x", 400, "error", `parameter "agnet"`},
		{"GET /api/runs?since=yesterday", 400, "error", "an age such as 24h"},
		{"GET /api/facets?limit=-1", 400, "error", "a whole number"},
		{"GET /api/facets", 200, "values.outcome.0", `{"value":"passed","runs":2}`},
		{"GET /api/runs/last", 200, "id", "a2"},
		{"GET /api/runs/a", 400, "error", "ambiguous"},
		{"GET /api/runs/z", 404, "error", "not found"},
		{"GET " + run + "/history", 200, "#.scorecard.total", "[100]"},
		{"PUT " + run + "/pin", 200, "pinned", "true"},
		{"GET " + run + "/summary", 200, "pinned", "true"},
		{"DELETE " + run + "/pin", 200, "pinned", "false"},
		{"GET /api/reviews?waiting=true", 200, "#.question", `["Polite?"]`},
		{"GET /api/reviews", 200, "#.brief", "[]"},
		{"GET /api/reviews/1", 200, "brief.evidence", "Hi."},
		{"GET /api/reviews/0", 404, "error", "not found"},
		{`PUT /api/reviews/1/decision {"hled":true}`, 400, "error", "hled"},
		{`PUT /api/reviews/1/decision {"note":"` + strings.Repeat("x", 70_000) + `"}`, 400, "error", "too large"},
		{`PUT /api/reviews/2/decision {}`, 404, "error", "not found"},
		{`PUT /api/reviews/1/decision {"held":false}`, 200, "decision.held", "false"},
		{"GET /api/reviews?waiting=true", 200, "@this", "[]"},
		{"GET /api/causes", 200, "@this", "wrong_order"},
	} {
		response, body := call(t, server, c.request)
		assert.Equal(t, c.status, response.StatusCode, "%.80s", c.request)
		assert.Equal(t, "application/json", response.Header.Get("Content-Type"))
		assert.Contains(t, gjson.Get(body, c.path).String(), c.want, "%.80s", c.request)
	}

	want, err := json.Marshal(looping)
	require.NoError(t, err)
	_, body := call(t, server, "GET "+run)
	assert.JSONEq(t, string(want), body)
}

func TestReportsAndComparisons(t *testing.T) {
	db := storetest.Open(t)
	storetest.Evaluate(t, db, "good", 12, 0)
	storetest.Evaluate(t, db, "bad", 12, 9)
	other := storetest.Passed("other", "")
	other.Source, other.Task, other.Scorecard.Rubric = "live", "task0", "r2"
	require.NoError(t, db.Save(t.Context(), other))
	server := serve(t, web.Options{Store: db})

	for request, want := range map[string][2]string{
		"/api/evaluations":           {"#.id", `200 ["bad","good"]`},
		"/api/evaluations/last":      {"failed", "200 9"},
		"/api/report?source=bad":     {"success.value", "200 0.25"},
		"/api/compare?a=good&b=bad":  {"verdict", "200 worse"},
		"/api/compare?a=good&b=live": {"error", "409 cannot compare"},
		"/api/compare?a=good":        {"error", "400 invalid request: b must"},
		"/api/report?source=api.go":  {"error", `404 evaluation "api.go"`},
	} {
		response, body := call(t, server, "GET "+request)
		assert.Contains(t, fmt.Sprint(response.StatusCode, " ", gjson.Get(body, want[0])), want[1])
	}
}

func TestPagesAndTheirFiles(t *testing.T) {
	server := serve(t, web.Options{Store: storetest.Open(t)})
	for path, kind := range map[string]string{
		"/": "text/html", "/runs/a%2Fb": "text/html", "/reviews": "text/html",
		"/static/js/app.js": "javascript", "/static/css/base.css": "text/css",
	} {
		response, _ := call(t, server, "GET "+path)
		assert.Equal(t, http.StatusOK, response.StatusCode, path)
		assert.Contains(t, response.Header.Get("Content-Type"), kind, path)
		assert.Contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'none'", path)
	}
}
