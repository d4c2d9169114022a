package proxy

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/wirescore/wirescore/proxy/stdio"
	"github.com/wirescore/wirescore/proxy/traffic"
)

// route finds out who sent a request and where it is going, by whichever way it came in.
func (p *Proxy) route(w http.ResponseWriter, r *http.Request) {
	p.handlers.RLock()
	defer p.handlers.RUnlock()
	c := clientOf(r.Context())
	c.used.Store(true)
	who := traffic.Credential{Identity: p.options.Identity}
	if c.tunnel != nil {
		who = c.tunnel.Credential
	}
	who.AddProxyAuthorization(r.Header)
	target := *r.URL
	if c.tunnel != nil {
		// The CONNECT target is what was let through; an inner Host must not steer.
		target.Scheme, target.Host = c.tunnel.scheme, c.tunnel.host
	}
	switch {
	case r.Method == http.MethodConnect:
		who.TakeHeaders(r.Header)
		p.connect(w, r, who)
	case target.Host == "" || p.upstream.own.names(&target):
		p.serveDirect(w, r, who)
	default:
		who.TakeHeaders(r.Header)
		if c.tunnel != nil || p.admit(w, who.Token, http.StatusProxyAuthRequired) {
			// Some clients ask a plain proxy for ws:// URLs.
			if secure, ok := strings.CutPrefix(target.Scheme, "ws"); ok {
				target.Scheme = "http" + secure
			}
			p.forward(w, r, describe(r, &target, who))
		}
	}
}

// serveDirect serves base URLs and the stdio wrapper.
func (p *Proxy) serveDirect(w http.ResponseWriter, r *http.Request, who traffic.Credential) {
	labels, target := splitBaseURL(r.URL)
	who.AddLabels(labels)
	who.TakeHeaders(r.Header)
	switch {
	case !p.admitDirect(w, r, who.Token):
	case target == nil:
		refuse(w, http.StatusNotFound, "this is the proxy: set it as HTTPS_PROXY, or use a base URL such as http://"+r.Host+"/https/api.openai.com/v1")
	case target.Scheme == stdio.Scheme:
		p.serveStdio(w, describe(r, target, who))
	default:
		r.Host = target.Host
		p.forward(w, r, describe(r, target, who))
	}
}

// splitBaseURL takes apart /[labels/]scheme/host/path. The target is nil for any other path.
func splitBaseURL(u *url.URL) (labels string, target *url.URL) {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(u.EscapedPath(), "/"), "/")
	if !isScheme(scheme) {
		labels = scheme
		scheme, rest, _ = strings.Cut(rest, "/")
	}
	// Some clients escape the separators, and the colon before a port.
	if plain, err := url.PathUnescape(labels); err == nil && !strings.Contains(labels, "=") {
		labels = plain
	}
	host, path, _ := strings.Cut(rest, "/")
	host, err := url.PathUnescape(host)
	if err != nil || host == "" || !isScheme(scheme) {
		return labels, nil
	}
	if scheme == stdio.Scheme {
		return labels, &url.URL{Scheme: scheme, Host: host}
	}
	target, err = url.Parse(scheme + "://" + host + "/" + path)
	if err != nil || target.Host != host {
		return labels, nil
	}
	target.RawQuery, target.ForceQuery = u.RawQuery, u.ForceQuery
	return labels, target
}

func isScheme(segment string) bool {
	return segment == "https" || segment == "http" || segment == stdio.Scheme
}

func describe(r *http.Request, target *url.URL, who traffic.Credential) *traffic.Request {
	return &traffic.Request{
		Identity:      who.Identity,
		Client:        clientOf(r.Context()).host,
		Start:         time.Now(),
		Method:        r.Method,
		URL:           target,
		Header:        r.Header,
		ContentLength: r.ContentLength,
	}
}
