package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/elazarl/goproxy"

	"github.com/wirescore/wirescore/proxy/traffic"
)

const established = "HTTP/1.1 200 Connection established\r\n\r\n"

// tunnel is what a CONNECT request settled for all the requests that follow it.
type tunnel struct {
	traffic.Credential
	// address always has a port; host has none if it is the scheme's own.
	address, scheme, host string
}

func (t *tunnel) speak(scheme, defaultPort string) {
	t.scheme, t.host = scheme, strings.TrimSuffix(t.address, ":"+defaultPort)
}

// newConnector has goproxy accept CONNECT and hand the connection over. Its own
// relay would alter headers, miss hang-ups and make a cut stream look complete.
func (p *Proxy) newConnector() *goproxy.ProxyHttpServer {
	connector := &goproxy.ProxyHttpServer{Logger: slog.NewLogLogger(p.options.Logger.Handler(), slog.LevelDebug)}
	action := &goproxy.ConnectAction{
		Action: goproxy.ConnectHijack,
		Hijack: func(r *http.Request, _ net.Conn, _ *goproxy.ProxyCtx) { p.open(r) },
	}
	connector.OnRequest().HandleConnectFunc(func(host string, _ *goproxy.ProxyCtx) (*goproxy.ConnectAction, string) {
		return action, host
	})
	return connector
}

func (p *Proxy) connect(w http.ResponseWriter, r *http.Request, who traffic.Credential) {
	c := clientOf(r.Context())
	if c.tunnel != nil || r.URL.Hostname() == "" {
		refuse(w, http.StatusBadRequest, "CONNECT needs a host, and cannot be sent inside a tunnel")
		return
	}
	if p.admit(w, who.Token, http.StatusProxyAuthRequired) {
		c.tunnel = &tunnel{Credential: who, address: net.JoinHostPort(r.URL.Hostname(), cmp.Or(r.URL.Port(), "443"))}
		c.tunnel.speak("https", "443")
		p.connector.ServeHTTP(earlyBytesKeeper{w, c}, r)
	}
}

// earlyBytesKeeper saves what came together with CONNECT, which goproxy would drop.
type earlyBytesKeeper struct {
	http.ResponseWriter
	client *client
}

func (k earlyBytesKeeper) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(k.ResponseWriter).Hijack()
	if err == nil {
		k.client.putBack(buffered.Reader)
	}
	return conn, buffered, err
}

// open looks at what a tunnel carries. It dials nothing for HTTP, so that an
// interceptor can answer for a host that does not exist.
func (p *Proxy) open(r *http.Request) {
	c := clientOf(r.Context())
	// The server takes a client that has only finished sending for one that left, and cancels its request.
	ctx, cancel := context.WithCancel(withClient(p.alive, c))
	defer cancel()
	r = r.WithContext(ctx)

	if p.tunnelled.matches(c.tunnel.address) {
		p.passUnopened(r, c)
		return
	}
	c.used.Store(false)
	_ = c.SetDeadline(time.Now().Add(greetingTimeout))
	_, _ = io.WriteString(c, established) // A failure shows in the read that follows.
	switch sniff(c) {
	case protocolTLS:
		p.openTLS(ctx, c)
	case protocolHTTP:
		c.tunnel.speak("http", "80")
		_ = c.SetDeadline(time.Time{})
		p.opened.give(c)
	case protocolOther:
		c.used.Store(true)
		_ = c.SetDeadline(time.Time{})
		if far, err := p.dialUnopened(r, c); err == nil {
			_, _ = splice(c, c, far, io.Discard, io.Discard)
		}
		fallthrough
	case protocolNone:
		_ = c.Close()
	}
}

type protocol int

const (
	protocolNone protocol = iota
	protocolTLS
	protocolHTTP
	protocolOther
)

// sniff names the protocol by its first bytes, and leaves them to be read again.
func sniff(c *client) protocol {
	const tlsHandshake, longestMethod = 0x16, 16
	ahead := bufio.NewReaderSize(c, longestMethod)
	defer c.putBack(ahead)
	for n := 1; n <= longestMethod; n++ {
		start, err := ahead.Peek(n)
		if err != nil {
			return protocolNone
		}
		switch last := start[n-1]; {
		case start[0] == tlsHandshake:
			return protocolTLS
		case last == ' ' && n > 3 && string(start) != "PRI ": // PRI begins cleartext HTTP/2.
			return protocolHTTP
		case last < 'A' || last > 'Z':
			return protocolOther
		}
	}
	return protocolOther
}

func (p *Proxy) newTLSConfig() *tls.Config {
	return &tls.Config{
		MinVersion:                  tls.VersionTLS12,
		NextProtos:                  []string{"h2", "http/1.1"},
		DynamicRecordSizingDisabled: true, // Small records would each cost a system call.
		GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
			return p.options.CA.Leaf(cmp.Or(hello.ServerName, hostname(clientOf(hello.Context()).tunnel.address)))
		},
	}
}

func (p *Proxy) openTLS(ctx context.Context, c *client) {
	secure := tls.Server(c, p.tls)
	c.handshaking.Store(true)
	if err := secure.HandshakeContext(ctx); err != nil {
		if cutByUs := ctx.Err() != nil || errors.Is(err, net.ErrClosed); !cutByUs {
			p.stats.note(&p.stats.rejected, c.tunnel.host, err)
		}
		_ = c.Close()
		return
	}
	c.secured.Store(true)
	c.handshaking.Store(false)
	if p.draining.Err() != nil {
		_ = c.Close() // Shutdown spared it only for the handshake.
		return
	}
	_ = c.SetDeadline(time.Time{})
	p.opened.give(secure)
}

func (p *Proxy) passUnopened(r *http.Request, c *client) {
	defer c.Close()
	far, err := p.dialUnopened(r, c)
	switch {
	case errors.Is(err, errRefused):
		refuseRaw(c, http.StatusForbidden, err.Error())
	case err != nil:
		refuseRaw(c, http.StatusBadGateway, err.Error())
	default:
		_, _ = io.WriteString(c, established) // A failure ends the splice.
		_, _ = splice(c, c, far, io.Discard, io.Discard)
	}
}

var errRefused = errors.New("connections to this host are refused")

// dialUnopened connects to a tunnel's target, unless an interceptor objects.
func (p *Proxy) dialUnopened(r *http.Request, c *client) (net.Conn, error) {
	if !p.mayPass(r, c.tunnel) {
		return nil, errRefused
	}
	far, err := p.upstream.dialTunnel(r.Context(), c.tunnel.address)
	if err != nil {
		p.stats.noteUpstream(c.tunnel.host, err)
		return nil, err
	}
	p.stats.note(&p.stats.tunnelled, c.tunnel.host, nil)
	context.AfterFunc(r.Context(), func() { _ = far.Close() })
	return far, nil
}

// mayPass puts a tunnel to the interceptors. Only a refusal is observed.
func (p *Proxy) mayPass(r *http.Request, t *tunnel) bool {
	seen := describe(r, &url.URL{Scheme: t.scheme, Host: t.host}, t.Credential)
	out := outgoing(r.Context(), r, seen)
	var gate turnstile
	response, err := p.intercept(out, seen, &gate).RoundTrip(out)
	if err == nil && response.Body != nil {
		_ = response.Body.Close()
	}
	if gate.passed && err == nil {
		return true
	}
	seen.Refused = true
	watched := watch{proxy: p}
	watched.begin(seen)
	watched.requestBody(nil, true)
	watched.response(http.StatusForbidden, http.Header{})
	watched.end(nil)
	return false
}

// turnstile notes whether a request got past the interceptors.
type turnstile struct{ passed bool }

func (t *turnstile) RoundTrip(r *http.Request) (*http.Response, error) {
	t.passed = true
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: http.NoBody, Request: r}, nil
}
