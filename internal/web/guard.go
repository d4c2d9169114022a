package web

import (
	"crypto/subtle"
	"net"
	"net/http"
	"strings"

	"github.com/wirescore/wirescore/proxy"
)

// The page runs only its own files, and Trusted Types leave it no way to turn text into markup.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Guard keeps other machines and other sites away from next. With a token, a
// request must carry it, as a Bearer token or a Basic password. Without one, it
// must arrive on loopback and name loopback as its host, which a page that has
// rebound its own name does not. Either way, another site can change nothing.
func Guard(token string, next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		switch {
		case token == "" && !isLocal(r):
			http.Error(w, "wirescore answers only as localhost, unless WIRESCORE_TOKEN is set", http.StatusForbidden)
		case token != "" && subtle.ConstantTimeCompare([]byte(presentedToken(r)), []byte(token)) != 1:
			header.Set("WWW-Authenticate", `Basic realm="wirescore", charset="UTF-8"`)
			http.Error(w, "give WIRESCORE_TOKEN as a Bearer token, or as the password with any user name", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isLocal(r *http.Request) bool {
	listener, known := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return known && proxy.IsLoopback(listener.String()) && proxy.IsLoopback(r.Host)
}

func presentedToken(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	_, password, _ := r.BasicAuth()
	return password
}
