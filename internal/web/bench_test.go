//go:build unix

package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/web"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store/storetest"
)

// BenchmarkAPI asks a store of 100,000 runs over HTTP. The rare cases have to look at every run.
func BenchmarkAPI(b *testing.B) {
	const runs, batch = 100_000, 1000
	db := storetest.Open(b)
	docs := make([]*scoring.Document, batch)
	for n := range runs {
		if docs[n%batch] = storetest.Numbered(n); n%batch == batch-1 {
			require.NoError(b, db.Save(b.Context(), docs...))
		}
	}
	require.NoError(b, db.Save(b.Context(), storetest.Looping("long", "", 1000)))
	server := serve(b, web.Options{Store: db})

	for _, c := range [][2]string{
		{"list", "/api/runs"},
		{"list/last page", "/api/runs?before=50"},
		{"filter", "/api/runs?agent=agent3&outcome=failed&task=task7"},
		{"filter/rare", "/api/runs?violation=true"},
		{"search", "/api/runs?q=" + url.QueryEscape("订单 timeout")},
		{"search/rare", "/api/runs?q=order17"},
		{"facets", "/api/facets"},
		{"facets/filter", "/api/facets?loop=true&since=2026-01-01T00:00:00Z"},
		{"facets/time", "/api/facets?since=2026-01-01T00:00:00Z"},
		{"facets/search", "/api/facets?q=" + url.QueryEscape("订单")},
		{"run", "/api/runs/" + storetest.Numbered(50).ID},
		{"run/2000 steps", "/api/runs/long"},
	} {
		b.Run(c[0], func(b *testing.B) {
			defer storetest.MeasureCPU(b)()
			for b.Loop() {
				response, body := call(b, server, "GET "+c[1])
				require.Equal(b, http.StatusOK, response.StatusCode, body)
			}
		})
	}
}
