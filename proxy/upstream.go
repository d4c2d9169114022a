package proxy

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wirescore/wirescore/proxy/ca"
)

const (
	dialTimeout         = 30 * time.Second
	upstreamIdleTimeout = 60 * time.Second
	idleConnections     = 1024
)

var errSelfLoop = errors.New("that address is this proxy itself")

// upstream reaches the hosts that clients ask for.
type upstream struct {
	own   ownAddresses
	chain func(*url.URL) (*url.URL, error)
	roots func() *x509.CertPool
	// A request leaves by the protocol that it came in by. Plain HTTP has a
	// transport of its own, so that it never waits for the roots.
	plain, http1, http2 lazyTransport
}

func newUpstream(config Config, roots *x509.CertPool) (*upstream, error) {
	u := &upstream{roots: sync.OnceValue(ca.UpstreamRoots)}
	if roots != nil {
		u.roots = func() *x509.CertPool { return roots }
	}
	var err error
	if u.chain, err = chainFor(config); err != nil {
		return nil, err
	}
	u.http1.upstream, u.http2.upstream, u.plain.upstream = u, u, u
	u.http2.multiplexed = true
	return u, nil
}

func (u *upstream) transportFor(r *http.Request) *lazyTransport {
	if r.ProtoMajor == 2 {
		return &u.http2
	}
	return &u.http1
}

func (u *upstream) tlsConfig() *tls.Config {
	return &tls.Config{
		MinVersion:                  tls.VersionTLS12,
		RootCAs:                     u.roots(),
		ClientSessionCache:          tls.NewLRUClientSessionCache(0),
		DynamicRecordSizingDisabled: true,
	}
}

func (u *upstream) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: dialTimeout}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	if u.own.reachedBy(conn) {
		return nil, errors.Join(errSelfLoop, conn.Close())
	}
	return &link{Conn: conn}, nil
}

func (u *upstream) closeIdle() {
	for _, lazy := range []*lazyTransport{&u.plain, &u.http1, &u.http2} {
		if transport := lazy.made.Load(); transport != nil {
			transport.CloseIdleConnections()
		}
	}
}

// lazyTransport is made at its first request, since loading roots is slow.
type lazyTransport struct {
	upstream    *upstream
	multiplexed bool
	once        sync.Once
	made        atomic.Pointer[http.Transport]
}

func (t *lazyTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if u := t.upstream; r.URL.Scheme == "http" {
		if via, _ := u.via(r); via == nil || via.Scheme != "https" {
			t = &u.plain
		}
	}
	t.once.Do(t.make)
	return t.made.Load().RoundTrip(r)
}

func (t *lazyTransport) make() {
	u := t.upstream
	transport := &http.Transport{
		Proxy:                 u.via,
		DialContext:           u.dial,
		ForceAttemptHTTP2:     t.multiplexed,
		DisableCompression:    true,
		TLSHandshakeTimeout:   dialTimeout,
		ExpectContinueTimeout: time.Second,
		IdleConnTimeout:       upstreamIdleTimeout,
		MaxIdleConns:          idleConnections,
		MaxIdleConnsPerHost:   idleConnections,
	}
	if t != &u.plain {
		transport.TLSClientConfig = u.tlsConfig()
	}
	t.made.Store(transport)
}

// link is a connection to an upstream.
type link struct {
	net.Conn
	// reader is the call whose handler is reading a response body from it.
	reader atomic.Pointer[call]
}

// Read is reached only when every buffer above it is empty. It may now have to
// wait, so the client first gets all there is.
func (l *link) Read(p []byte) (int, error) {
	if c := l.reader.Load(); c != nil {
		c.flush()
	}
	return l.Conn.Read(p)
}

func (l *link) CloseWrite() error { return closeWrite(l.Conn) }

// ownAddresses are those that the proxy listens on.
type ownAddresses struct {
	mu   sync.RWMutex
	list []netip.AddrPort
}

func (o *ownAddresses) add(address net.Addr) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.list = append(o.list, addrPort(address))
}

// names reports whether a URL plainly points at the proxy, without a lookup.
func (o *ownAddresses) names(u *url.URL) bool {
	port := u.Port()
	if port == "" {
		return false
	}
	number, _ := strconv.ParseUint(port, 10, 16)
	return o.has(uint16(number), func(own netip.Addr) bool {
		if u.Hostname() == "localhost" && own.IsLoopback() {
			return true
		}
		return u.Hostname() == own.String() || own.IsUnspecified() && IsLoopback(u.Host)
	})
}

// reachedBy reports whether a connection leads back to the proxy, under whatever name.
func (o *ownAddresses) reachedBy(conn net.Conn) bool {
	far, near := addrPort(conn.RemoteAddr()), addrPort(conn.LocalAddr())
	return o.has(far.Port(), func(own netip.Addr) bool {
		return far.Addr() == own || own.IsUnspecified() && (far.Addr().IsLoopback() || far.Addr() == near.Addr())
	})
}

func (o *ownAddresses) has(port uint16, matches func(netip.Addr) bool) bool {
	o.mu.RLock()
	defer o.mu.RUnlock()
	return slices.ContainsFunc(o.list, func(own netip.AddrPort) bool { return own.Port() == port && matches(own.Addr()) })
}

func addrPort(address net.Addr) netip.AddrPort {
	parsed, _ := netip.ParseAddrPort(address.String())
	return parsed
}
