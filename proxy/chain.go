package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"
	socks "golang.org/x/net/proxy"

	"github.com/wirescore/wirescore/proxy/internal/basic"
	"github.com/wirescore/wirescore/proxy/stdio"
)

// proxyPorts has the default port of each kind of company proxy.
var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// chainFor returns the choice of a company proxy for each target. Loopback never gets one.
func chainFor(config Config) (func(*url.URL) (*url.URL, error), error) {
	// Lower case wins, as it does in Python and curl.
	inherited := func(name string) string { return cmp.Or(os.Getenv(name), os.Getenv(strings.ToUpper(name))) }
	chain := httpproxy.Config{
		HTTPProxy:  cmp.Or(config.Upstream, inherited("http_proxy"), inherited("all_proxy")),
		HTTPSProxy: cmp.Or(config.Upstream, inherited("https_proxy"), inherited("all_proxy")),
		NoProxy:    inherited("no_proxy") + "," + strings.Join(config.NoProxy, ","),
	}
	if config.Upstream == "direct" {
		chain = httpproxy.Config{}
	} else if config.Upstream != "" {
		// The message leaves the value out, since it may hold a password.
		if via, err := url.Parse(config.Upstream); err != nil || via.Hostname() == "" || proxyPorts[via.Scheme] == "" {
			return nil, errors.New(`upstream: give an http, https or socks5 URL, such as http://proxy.example.com:3128, or "direct"`)
		}
	}
	return chain.ProxyFunc(), nil
}

// Outbound chooses the company proxy for wirescore's own calls. It passes over a
// wirescore proxy that the environment names, and the one that listens at own.
func Outbound(config Config, own string) (func(*http.Request) (*url.URL, error), error) {
	chain, err := chainFor(config)
	ours := []*url.URL{{Host: Access{Address: own}.host()}}
	if marked := stdio.FindProxy(os.Getenv("PATH")); marked != nil {
		ours = append(ours, marked)
	}
	if gateway, err := url.Parse(os.Getenv("WIRESCORE_BASE_URL")); err == nil {
		ours = append(ours, gateway)
	}
	return func(r *http.Request) (*url.URL, error) {
		via, err := chain(r.URL)
		if via != nil && slices.ContainsFunc(ours, func(u *url.URL) bool {
			return u.Host == via.Host || u.Port() == via.Port() && IsLoopback(u.Host) && IsLoopback(via.Host)
		}) {
			via = nil
		}
		return via, err
	}, err
}

// via returns the company proxy for a request, or nil. A shell that has loaded
// `wirescore env` names this very proxy, which is passed over.
func (u *upstream) via(r *http.Request) (*url.URL, error) {
	via, err := u.chain(r.URL)
	if via != nil && u.own.names(via) {
		via = nil
	}
	return via, err
}

// dialTunnel opens a raw connection to address, through the company proxy if there is one.
func (u *upstream) dialTunnel(ctx context.Context, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Scheme: "https", Host: address}, Header: http.Header{}}
	via, err := u.via(request)
	switch {
	case err != nil:
		return nil, err
	case via == nil:
		return u.dial(ctx, "tcp", address)
	}
	conn, err := u.dial(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), proxyPorts[via.Scheme])))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	far, err := u.askForTunnel(conn, via, request)
	if err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("the upstream proxy %s: %w", via.Host, err)
	}
	return far, nil
}

func (u *upstream) askForTunnel(conn net.Conn, via *url.URL, request *http.Request) (net.Conn, error) {
	switch via.Scheme {
	case "socks5", "socks5h":
		dialer, err := socks.FromURL(via, dialled{conn})
		if err != nil {
			return nil, err
		}
		return dialer.Dial("tcp", request.URL.Host)
	case "https":
		config := u.tlsConfig()
		config.ServerName = via.Hostname()
		conn = tls.Client(conn, config)
	}
	basic.SetProxyUser(request.Header, via.User)
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	reader := bufio.NewReader(conn)
	response, err := http.ReadResponse(reader, request) //nolint:bodyclose // Its body is the tunnel.
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("it answered %s", response.Status)
	}
	far := &rewound{Conn: conn}
	far.putBack(reader)
	return far, nil
}

// dialled is a dialer whose connection is already open.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }
