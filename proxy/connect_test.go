package proxy_test

import (
	"bufio"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/ca"
	"github.com/wirescore/wirescore/proxy/traffic"
)

const established = "HTTP/1.1 200 Connection established\r\n\r\n"

func connectTo(address string) string {
	return "CONNECT " + address + " HTTP/1.1\r\nHost: " + address + "\r\n\r\n"
}

// answering intercepts every request with a reply that has the given body.
func answering(status int, body func() io.Reader) func(*proxy.Options) {
	return func(o *proxy.Options) {
		o.Interceptors = append(o.Interceptors, interceptorFunc(func(*http.Request, *traffic.Request, http.RoundTripper) http.RoundTripper {
			return answerFunc(func(*http.Request) (*http.Response, error) {
				return &http.Response{StatusCode: status, Body: io.NopCloser(body())}, nil
			})
		}))
	}
}

func mocked() io.Reader { return strings.NewReader("mocked") }

func TestPlainHTTPSentTogetherWithConnect(t *testing.T) {
	r := newRig(t)
	server := r.upstream(false, func(w http.ResponseWriter, r *http.Request) { send(w, r.Host) })
	conn := r.dial(connectTo(server.Listener.Addr().String()) + "GET /a HTTP/1.1\r\nHost: elsewhere.invalid\r\n\r\n")
	expect(t, conn, established)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	assert.Equal(t, "elsewhere.invalid", readAll(t, response.Body), "Host is passed on, but does not steer")
	assert.Equal(t, server.URL+"/a", r.next().URL.String())
}

// echoBytes is a server that speaks no HTTP, and answers once the client has finished.
func echoBytes(t *testing.T) string {
	listener := listen(t)
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			text, _ := io.ReadAll(conn)
			_, _ = conn.Write(text)
		}
	}()
	return listener.Addr().String()
}

func TestOtherProtocolsPassUnopened(t *testing.T) {
	r := newRig(t)
	for _, greeting := range []string{"SSH-2.0-client\r\n", "\x00\x01", "PRI * HTTP/2.0\r\n"} {
		conn := r.dial(connectTo(echoBytes(t)) + greeting)
		require.NoError(t, conn.(*net.TCPConn).CloseWrite())
		assert.Equal(t, established+greeting, readAll(t, conn))
	}
	assert.EqualValues(t, 3, r.Stats().Tunnelled.Count)
	assert.Empty(t, r.ended)
}

func tunnelAll(o *proxy.Options) { o.Config.Tunnel = []string{"127.0.0.0/8"} }

func TestTunnelledHostKeepsItsOwnCertificate(t *testing.T) {
	r := newRig(t, tunnelAll)
	transport := r.transport(r.upstreamCA.Pool(), true)
	transport.Proxy = http.ProxyURL(r.access.URL())
	_, body := get(t, &http.Client{Transport: transport}, r.upstream(true, sayOK).URL)
	assert.Equal(t, "ok", body)
	assert.Zero(t, r.Stats().Requests)
}

func TestInterceptorRefusesATunnel(t *testing.T) {
	r, client, address := ways[1].open(t, sayOK, tunnelAll, answering(http.StatusOK, mocked))
	_, err := client.Get(address)
	require.ErrorContains(t, err, "Forbidden")
	seen := r.next()
	assert.Equal(t, []any{http.MethodConnect, address, true}, []any{seen.Method, seen.URL.String(), seen.Refused})
	assert.Zero(t, r.upstreamDialled.Load())

	r = newRig(t, answering(http.StatusForbidden, mocked))
	assert.Equal(t, established, readAll(t, r.dial(connectTo(echoBytes(t))+"\x00")))
	assert.True(t, r.next().Refused)
}

func TestInterceptorAnswersForAHostThatDoesNotExist(t *testing.T) {
	r := newRig(t, answering(http.StatusCreated, mocked))
	body := strings.Repeat("x", 100_000)
	for _, address := range []string{"https://shop.invalid/orders", "http://shop.invalid/orders"} {
		response, got := do(t, r.client(true), newRequest(t, http.MethodPost, address, strings.NewReader(body)))
		seen := r.next()
		assert.Equal(t, []any{http.StatusCreated, "mocked"}, []any{response.StatusCode, got})
		assert.Equal(t, []any{address, len(body), "mocked"}, []any{seen.URL.String(), len(seen.sent), string(seen.received)})
	}
}

func TestInterceptorsRewriteInOrderBeforeTheObserver(t *testing.T) {
	appending := func(suffix string) traffic.Interceptor {
		return interceptorFunc(func(r *http.Request, _ *traffic.Request, next http.RoundTripper) http.RoundTripper {
			body := readAll(t, r.Body) + suffix
			r.Body, r.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
			return next
		})
	}
	r, client, address := ways[1].open(t, echo, func(o *proxy.Options) { o.Interceptors = []traffic.Interceptor{appending("b"), appending("c")} })
	_, got := do(t, client, newRequest(t, http.MethodPost, address, strings.NewReader("a")))
	seen := r.next()
	assert.Equal(t, []any{"abc", "abc", int64(3)}, []any{got, string(seen.sent), seen.ContentLength})
}

func TestInterceptorCutsAReply(t *testing.T) {
	cut := errors.New("cut")
	r, client, address := ways[1].open(t, sayOK, answering(http.StatusOK, func() io.Reader { return io.MultiReader(mocked(), iotest.ErrReader(cut)) }))
	got, err := io.ReadAll(begin(t, client, newRequest(t, http.MethodGet, address, nil)).Body)
	require.Error(t, err)
	assert.Equal(t, "mocked", string(got))
	assert.ErrorIs(t, r.next().err, cut)
}

func TestClientThatRejectsTheCAIsCounted(t *testing.T) {
	r := newRig(t, answering(http.StatusOK, mocked))
	transport := r.transport(r.upstreamCA.Pool(), false)
	transport.Proxy = http.ProxyURL(r.access.URL())
	_, err := (&http.Client{Transport: transport}).Get("https://model.invalid")
	require.Error(t, err)

	// Node completes the handshake, and only then checks and hangs up.
	conn := r.dial(connectTo("node.invalid:443"))
	expect(t, conn, established)
	secure := tls.Client(conn, &tls.Config{RootCAs: r.ca.Pool(), ServerName: "node.invalid"})
	require.NoError(t, errors.Join(secure.Handshake(), secure.Close()))

	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.Equal(t, []string{"model.invalid"}, r.Stats().Rejected.Hosts)
		assert.Equal(t, []string{"node.invalid"}, r.Stats().Abandoned.Hosts)
	}, patience, time.Millisecond)
}

func TestUpstreamCertificatesAreVerified(t *testing.T) {
	for _, variable := range []string{"", "SSL_CERT_FILE", "AWS_CA_BUNDLE"} {
		t.Run(variable, func(t *testing.T) {
			for _, name := range ca.Variables {
				t.Setenv(name, "")
			}
			r, client, address := ways[1].open(t, sayOK, func(o *proxy.Options) { o.Roots = nil })
			want, untrusted := http.StatusBadGateway, 1
			if variable != "" {
				t.Setenv(variable, r.upstreamCA.Path())
				want, untrusted = http.StatusOK, 0
			}
			response, _ := get(t, client, address)
			assert.Equal(t, want, response.StatusCode)
			assert.Len(t, r.Stats().UpstreamUntrusted.Hosts, untrusted)
		})
	}
}
