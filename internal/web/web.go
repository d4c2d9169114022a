// Package web serves the web page and the JSON API behind it, which docs/web.md describes.
package web

import (
	"embed"
	"net/http"

	"github.com/wirescore/wirescore/store"
)

// Options configure [Handler].
type Options struct {
	Store *store.Store
	// Token, if set, is required of every request; see [Guard].
	Token string
}

//go:embed static
var static embed.FS

// pages are the addresses that the page's own router draws.
var pages = []string{"/{$}", "/runs", "/runs/{id}", "/failures", "/evaluations", "/evaluations/{id}", "/compare", "/reviews"}

// Handler serves the page and its API from the root of a host, behind [Guard].
func Handler(options Options) http.Handler {
	mux := http.NewServeMux()
	(&api{options}).route(mux)
	mux.Handle("GET /static/", http.FileServerFS(static))
	for _, page := range pages {
		mux.HandleFunc("GET "+page, func(w http.ResponseWriter, r *http.Request) {
			http.ServeFileFS(w, r, static, "static/page.html")
		})
	}
	return Guard(options.Token, mux)
}
