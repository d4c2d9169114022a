package proxy_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/ca"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// patience bounds a wait that only a fault would make long.
const patience = 20 * time.Second

func TestMain(m *testing.M) {
	if role := os.Args[len(os.Args)-1]; strings.HasPrefix(role, "role:") {
		os.Exit(play(role))
	}
	for _, name := range []string{"http_proxy", "https_proxy", "all_proxy", "no_proxy"} {
		_, _ = os.Unsetenv(name), os.Unsetenv(strings.ToUpper(name))
	}
	goleak.VerifyTestMain(m)
}

// record is an exchange as the observer saw it. It has no lock, so that the
// race detector checks that calls never overlap.
type record struct {
	*traffic.Request
	sent, received []byte
	requestEnds    int
	status         int
	messages       []string
	gaps           []step.Capture
	err            error
	ended          chan<- *record
}

func (r *record) RequestBody(chunk []byte)                        { r.sent = append(r.sent, chunk...) }
func (r *record) RequestEnd()                                     { r.requestEnds++ }
func (r *record) Response(status int, _ http.Header, _ time.Time) { r.status = status }
func (r *record) ResponseBody(chunk []byte, _ time.Time)          { r.received = append(r.received, chunk...) }
func (r *record) Gap(kind step.Capture)                           { r.gaps = append(r.gaps, kind) }
func (r *record) End(err error, _ time.Time)                      { r.err = err; r.ended <- r }

func (r *record) Message(fromClient bool, payload []byte, _ time.Time) {
	r.messages = append(r.messages, map[bool]string{true: "> ", false: "< "}[fromClient]+string(payload))
}

type observerFunc func(*traffic.Request) traffic.Exchange

func (f observerFunc) Begin(r *traffic.Request) traffic.Exchange { return f(r) }

type interceptorFunc func(*http.Request, *traffic.Request, http.RoundTripper) http.RoundTripper

func (f interceptorFunc) Intercept(r *http.Request, seen *traffic.Request, next http.RoundTripper) http.RoundTripper {
	return f(r, seen, next)
}

type answerFunc func(*http.Request) (*http.Response, error)

func (f answerFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// rig is a proxy, and upstreams whose certificates come from another authority.
type rig struct {
	*proxy.Proxy
	t               testing.TB
	ca, upstreamCA  *ca.Authority
	access          proxy.Access
	ended           chan *record
	upstreamDialled atomic.Int64
}

func newRig(t testing.TB, adjust ...func(*proxy.Options)) *rig {
	r := &rig{t: t, ca: newAuthority(t), upstreamCA: newAuthority(t), ended: make(chan *record, 1024)}
	options := proxy.Options{CA: r.ca, Roots: r.upstreamCA.Pool(), Observer: observerFunc(func(seen *traffic.Request) traffic.Exchange {
		return &record{Request: seen, ended: r.ended}
	})}
	listener := listen(t)
	r.access.Address = listener.Addr().String()
	for _, f := range adjust {
		f(&options)
	}
	var err error
	r.Proxy, err = proxy.New(options)
	require.NoError(t, err)
	var served sync.WaitGroup
	served.Go(func() { assert.NoError(t, r.Serve(listener)) })
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		assert.NoError(t, r.Shutdown(ctx))
		served.Wait()
	})
	return r
}

func newAuthority(t testing.TB) *ca.Authority {
	authority, err := ca.Open(t.TempDir())
	require.NoError(t, err)
	return authority
}

func listen(t testing.TB) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func (r *rig) upstream(secure bool, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			r.upstreamDialled.Add(1)
		}
	}
	if secure {
		leaf, err := r.upstreamCA.Leaf("127.0.0.1")
		require.NoError(r.t, err)
		server.TLS = &tls.Config{Certificates: []tls.Certificate{*leaf}, NextProtos: []string{"h2", "http/1.1"}}
		server.EnableHTTP2 = true
		server.StartTLS()
	} else {
		server.Start()
	}
	r.t.Cleanup(server.Close)
	return server
}

func (r *rig) transport(roots *x509.CertPool, http2 bool) *http.Transport {
	transport := &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: http2,
		DisableCompression: true, ExpectContinueTimeout: patience, MaxIdleConnsPerHost: 64,
	}
	r.t.Cleanup(transport.CloseIdleConnections)
	return transport
}

func (r *rig) client(http2 bool) *http.Client {
	transport := r.transport(r.ca.Pool(), http2)
	transport.Proxy = http.ProxyURL(r.access.URL())
	return &http.Client{Transport: transport}
}

func (r *rig) directClient(http2 bool) *http.Client {
	return &http.Client{Transport: r.transport(r.upstreamCA.Pool(), http2)}
}

// dial sends raw bytes to the proxy.
func (r *rig) dial(text string) net.Conn {
	conn, err := net.Dial("tcp", r.access.Address)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	require.NoError(r.t, conn.SetDeadline(time.Now().Add(patience)))
	_, err = io.WriteString(conn, text)
	require.NoError(r.t, err)
	return conn
}

func (r *rig) next() *record { return await(r.t, r.ended) }

func await[T any](t testing.TB, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		require.FailNow(t, "nothing came")
		panic("unreachable")
	}
}

// way is one way from a client to an upstream.
type way struct {
	name                   string
	secure, http2, baseURL bool
}

var ways = []way{{name: "plain"}, {name: "tls", secure: true}, {name: "h2", secure: true, http2: true}, {name: "base URL", secure: true, baseURL: true}}

// reach returns a client and the URL by which it gets to target through the proxy.
func (w way) reach(r *rig, target string) (*http.Client, string) {
	if !w.baseURL {
		return r.client(w.http2), target
	}
	base, err := r.access.BaseURL(target)
	require.NoError(r.t, err)
	return r.directClient(false), base
}

func eachWay(t *testing.T, test func(*testing.T, way)) {
	for _, w := range ways {
		t.Run(w.name, func(t *testing.T) { test(t, w) })
	}
}

// open starts a proxy and an upstream with handler.
func (w way) open(t *testing.T, handler http.HandlerFunc, adjust ...func(*proxy.Options)) (*rig, *http.Client, string) {
	r := newRig(t, adjust...)
	client, address := w.reach(r, r.upstream(w.secure, handler).URL)
	return r, client, address
}

func newRequest(t testing.TB, method, address string, body io.Reader) *http.Request {
	request, err := http.NewRequestWithContext(t.Context(), method, address, body)
	require.NoError(t, err)
	return request
}

func begin(t testing.TB, client *http.Client, request *http.Request) *http.Response {
	t.Helper()
	response, err := client.Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func do(t testing.TB, client *http.Client, request *http.Request) (*http.Response, string) {
	t.Helper()
	response := begin(t, client, request)
	return response, readAll(t, response.Body)
}

func get(t testing.TB, client *http.Client, address string) (*http.Response, string) {
	t.Helper()
	return do(t, client, newRequest(t, http.MethodGet, address, nil))
}

func readAll(t testing.TB, from io.Reader) string {
	t.Helper()
	text, err := io.ReadAll(from)
	require.NoError(t, err)
	return string(text)
}

func expect(t testing.TB, from io.Reader, want string) {
	t.Helper()
	got := make([]byte, len(want))
	_, err := io.ReadFull(from, got)
	require.NoError(t, err)
	require.Equal(t, want, string(got))
}

func send(w http.ResponseWriter, text string) {
	_, _ = io.WriteString(w, text)
	_ = http.NewResponseController(w).Flush()
}

func sayOK(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok") }

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, _ = w.Write(body)
}
