package web_test

import (
	"context"
	"encoding/base64"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wirescore/wirescore/internal/web"
	"github.com/wirescore/wirescore/store/storetest"
)

func TestGuard(t *testing.T) {
	const read, change = "GET /api/runs", "PUT /api/runs/a/pin"
	basic := "Basic " + base64.StdEncoding.EncodeToString([]byte("anyone:secret"))
	db := storetest.Open(t, storetest.Passed("a", ""))
	for name, c := range map[string]struct {
		token, request string
		headers        []string
		status         int
	}{
		"loopback":                  {"", change, nil, 200},
		"localhost":                 {"", read, []string{"Host", "localhost:7879"}, 200},
		"a rebound name":            {"", read, []string{"Host", "other.test:7879"}, 403},
		"a look-alike name":         {"", read, []string{"Host", "localhost.other.test"}, 403},
		"the page itself":           {"", change, []string{"Sec-Fetch-Site", "same-origin"}, 200},
		"a link from a dashboard":   {"", "GET /runs/a", []string{"Sec-Fetch-Site", "cross-site"}, 200},
		"another site":              {"", change, []string{"Sec-Fetch-Site", "cross-site"}, 403},
		"another port":              {"", change, []string{"Sec-Fetch-Site", "same-site"}, 403},
		"another site, old browser": {"", change, []string{"Origin", "http://other.test"}, 403},
		"no token":                  {"secret", read, nil, 401},
		"no token for the page":     {"secret", "GET /", nil, 401},
		"a wrong token":             {"secret", read, []string{"Authorization", "Bearer secre"}, 401},
		"a scraper":                 {"secret", read, []string{"Authorization", "Bearer secret", "Host", "scores.test"}, 200},
		"a browser":                 {"secret", change, []string{"Authorization", basic}, 200},
		"a saved password, misused": {"secret", change, []string{"Authorization", basic, "Sec-Fetch-Site", "cross-site"}, 403},
	} {
		response, _ := call(t, serve(t, web.Options{Store: db, Token: c.token}), c.request, c.headers...)
		assert.Equal(t, c.status, response.StatusCode, name)
		assert.Empty(t, response.Header.Get("Access-Control-Allow-Origin"), name)
	}
}

func TestGuardNeedsATokenBeyondLoopbackWhateverTheHostHeaderSays(t *testing.T) {
	ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 7879})
	response := httptest.NewRecorder()
	web.Guard("", http.NotFoundHandler()).ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/", nil))
	assert.Equal(t, http.StatusForbidden, response.Code)
}
