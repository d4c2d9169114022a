package proxy

import (
	"crypto/subtle"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// RequireToken is the rule for every listener: beyond loopback, it needs a token.
func RequireToken(address, token string) error {
	if token != "" || IsLoopback(address) {
		return nil
	}
	return fmt.Errorf("listening on %s would let other machines in: set a token, or listen on 127.0.0.1", address)
}

// admit checks a client's token, and refuses the client with status if it is wrong.
func (p *Proxy) admit(w http.ResponseWriter, token string, status int) bool {
	want := p.options.Token
	if want == "" || subtle.ConstantTimeCompare([]byte(token), []byte(want)) == 1 {
		return true
	}
	p.stats.denied.Add(1)
	if status == http.StatusProxyAuthRequired {
		w.Header().Set("Proxy-Authenticate", `Basic realm="wirescore"`)
	}
	refuse(w, status, "the proxy's token is missing or wrong; `wirescore env` prints addresses that carry it")
	return false
}

// admitDirect guards requests to the proxy's own address, which any web page
// can make. A page cannot shed the browser's headers, and one that rebinds its
// name to loopback still sends that name as Host.
func (p *Proxy) admitDirect(w http.ResponseWriter, r *http.Request, token string) bool {
	// Sec-Fetch-Mode is no sign of a browser: Node's fetch sends it too.
	suspect := r.Header["Origin"] != nil || r.Header["Sec-Fetch-Site"] != nil
	if p.options.Token == "" {
		suspect = suspect || !IsLoopback(r.Host) || strings.HasPrefix(r.UserAgent(), "Mozilla/")
	}
	if suspect {
		p.stats.denied.Add(1)
		refuse(w, http.StatusForbidden, "base URLs are closed to browsers, and without a token to any host name but localhost or a loopback address")
		return false
	}
	return p.admit(w, token, http.StatusForbidden)
}

// refuse answers in the proxy's own name.
func refuse(w http.ResponseWriter, status int, reason string) {
	http.Error(w, "wirescore: "+reason, status)
}

// refuseRaw is refuse for a connection that the server does not hold.
func refuseRaw(w io.Writer, status int, reason string) {
	body := "wirescore: " + reason + "\n"
	_, _ = fmt.Fprintf(w, "HTTP/1.1 %d %s\r\nConnection: close\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: %d\r\n\r\n%s",
		status, http.StatusText(status), len(body), body)
}
