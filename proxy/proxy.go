// Package proxy relays an agent's traffic untouched and shows a copy of it to
// an observer.
package proxy

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/elazarl/goproxy"

	"github.com/wirescore/wirescore/proxy/ca"
	"github.com/wirescore/wirescore/proxy/traffic"
)

const (
	defaultMaxConnections = 8192
	// greetingTimeout bounds a client's handshake and request head. Bodies have
	// no limit, since a model may think for as long as its client will wait.
	greetingTimeout = 2 * time.Minute
	// clientIdleTimeout outlasts the pools of clients, so that they close first.
	clientIdleTimeout = 15 * time.Minute
)

var errShutdown = errors.New("the proxy shut down")

// Config is the user's settings for the relay.
type Config struct {
	// Upstream is a company proxy to go through: an http, https or socks5 URL,
	// or "direct". Empty means the one in the inherited environment, if any.
	Upstream string `yaml:"upstream"`
	// NoProxy lists hosts to reach without Upstream, beside the inherited NO_PROXY.
	NoProxy []string `yaml:"no_proxy"`
	// Tunnel lists hosts whose connections pass unopened, written as in NO_PROXY.
	Tunnel []string `yaml:"tunnel"`
	// MaxConnections limits open client connections. Zero means 8,192.
	MaxConnections int `yaml:"max_connections"`
}

// Options are what a Proxy is made from. Only CA is required.
type Options struct {
	Config   Config
	CA       *ca.Authority
	Observer traffic.Observer
	// Interceptors are asked in order, and each gets the previous one's answer
	// as next: the last one sees the round trip first. They are also asked about
	// each connection that would pass unopened, as a CONNECT request, and refuse
	// it by not calling next. An answer of http.ErrAbortHandler drops the client's connection.
	Interceptors []traffic.Interceptor
	// Token, if set, must come with every request.
	Token string
	// Identity supplies the parts that a request leaves out.
	Identity traffic.Identity
	// Roots replaces ca.UpstreamRoots.
	Roots *x509.CertPool
	// Logger gets faults of the proxy itself. Nil discards them.
	Logger *slog.Logger
}

// Proxy is a forward proxy that opens TLS, and a base-URL gateway.
type Proxy struct {
	options    Options
	server     *http.Server
	connector  *goproxy.ProxyHttpServer
	tls        *tls.Config
	upstream   *upstream
	tunnelled  hostList
	clients    clients
	opened     *handover
	serveInner sync.Once
	stats      counters
	// handlers is read-locked by each running handler, so that Shutdown can outwait them.
	handlers sync.RWMutex
	// draining ends when Shutdown begins, and alive when it stops waiting.
	draining, alive context.Context
	drain           context.CancelFunc
	kill            context.CancelCauseFunc
}

// New checks the options and returns a proxy that is ready to Serve.
func New(options Options) (*Proxy, error) {
	if options.CA == nil {
		return nil, errors.New("the proxy needs a CA")
	}
	if limit := options.Config.MaxConnections; limit < 0 {
		return nil, fmt.Errorf("max_connections is %d: give a positive number, or leave it out", limit)
	}
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	p := &Proxy{options: options, opened: newHandover()}
	var err error
	if p.tunnelled, err = parseHosts(options.Config.Tunnel); err != nil {
		return nil, fmt.Errorf("tunnel: %w", err)
	}
	if p.upstream, err = newUpstream(options.Config, options.Roots); err != nil {
		return nil, err
	}
	p.clients.limit = cmp.Or(options.Config.MaxConnections, defaultMaxConnections)
	p.draining, p.drain = context.WithCancel(context.Background())
	p.alive, p.kill = context.WithCancelCause(context.Background())
	p.connector = p.newConnector()
	p.tls = p.newTLSConfig()
	p.server = &http.Server{
		Handler:                      http.HandlerFunc(p.route),
		BaseContext:                  func(net.Listener) context.Context { return p.alive },
		ConnContext:                  withClient,
		ReadHeaderTimeout:            greetingTimeout,
		IdleTimeout:                  clientIdleTimeout,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(options.Logger.Handler(), slog.LevelDebug),
	}
	return p, nil
}

// Serve accepts clients until Shutdown, and then returns nil. It closes the listener.
func (p *Proxy) Serve(listener net.Listener) error {
	if err := RequireToken(listener.Addr().String(), p.options.Token); err != nil {
		_ = listener.Close()
		return err
	}
	p.upstream.own.add(listener.Addr())
	p.serveInner.Do(func() {
		go func() { _ = p.server.Serve(p.opened) }() // It ends only by Shutdown.
	})
	if err := p.server.Serve(&entrance{listener, p}); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Shutdown takes no more requests and lets those in flight finish. If ctx ends
// first, it cuts them and returns ctx's error. Either way, every exchange has
// ended when it returns.
func (p *Proxy) Shutdown(ctx context.Context) error {
	p.drain()
	// A handshake is heard out: its end tells whether the client trusts the CA.
	p.clients.closeIf(func(c *client) bool { return !c.used.Load() && !c.handshaking.Load() })
	err := p.server.Shutdown(ctx)
	if err == nil {
		err = p.clients.wait(ctx) // The server forgets WebSockets and tunnels.
	}
	p.kill(errShutdown)
	p.clients.closeIf(func(*client) bool { return true })
	p.handlers.Lock()
	defer p.handlers.Unlock()
	p.upstream.closeIdle()
	return err
}
