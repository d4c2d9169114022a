package proxy_test

import (
	"bytes"
	"crypto/tls"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

type idleExchange struct{}

func (idleExchange) RequestBody([]byte)                   {}
func (idleExchange) RequestEnd()                          {}
func (idleExchange) Response(int, http.Header, time.Time) {}
func (idleExchange) ResponseBody([]byte, time.Time)       {}
func (idleExchange) Message(bool, []byte, time.Time)      {}
func (idleExchange) Gap(step.Capture)                     {}
func (idleExchange) End(error, time.Time)                 {}

// eachSubject runs a benchmark with no proxy, a bare ReverseProxy and the relay,
// TLS on every leg. All figures include the client and the upstream: subtract "direct".
func eachSubject(b *testing.B, handler http.HandlerFunc, run func(*testing.B, *http.Client, string)) {
	for _, subject := range []string{"direct", "ReverseProxy", "relay"} {
		b.Run(subject, func(b *testing.B) {
			r := newRig(b, func(o *proxy.Options) {
				o.Observer = observerFunc(func(*traffic.Request) traffic.Exchange { return idleExchange{} })
			})
			client, address := r.directClient(false), r.upstream(true, handler).URL
			switch subject {
			case "ReverseProxy":
				address = bareProxy(r, address)
			case "relay":
				client = r.client(false)
			}
			run(b, client, address)
		})
	}
}

func bareProxy(r *rig, address string) string {
	target, err := url.Parse(address)
	require.NoError(r.t, err)
	bare := &httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) { p.SetURL(target) }, Transport: r.transport(r.upstreamCA.Pool(), false)}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		bare.ServeHTTP(w, r)
	}))
	leaf, err := r.upstreamCA.Leaf("127.0.0.1")
	require.NoError(r.t, err)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{*leaf}}
	server.StartTLS()
	r.t.Cleanup(server.Close)
	return server.URL
}

func BenchmarkCall(b *testing.B) {
	piece := strings.Repeat("x", 200)
	for _, load := range []struct {
		name         string
		size, events int
	}{{"2KB", 2 << 10, 0}, {"200KB", 200 << 10, 0}, {"stream", 2 << 10, 200}} {
		b.Run(load.name, func(b *testing.B) {
			body := make([]byte, load.size)
			eachSubject(b, func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				if load.events > 0 {
					w.Header().Set("Content-Type", "text/event-stream")
				}
				for range load.events {
					send(w, piece)
				}
				_, _ = io.WriteString(w, piece)
			}, func(b *testing.B, client *http.Client, address string) {
				b.ReportAllocs()
				for b.Loop() {
					response, err := client.Post(address, "application/json", bytes.NewReader(body))
					require.NoError(b, err)
					if n, _ := io.Copy(io.Discard, response.Body); n != int64(len(piece)*(load.events+1)) {
						b.Fatal("the reply had", n, "bytes")
					}
					_ = response.Body.Close()
				}
			})
		})
	}
}

func BenchmarkOpenStreams(b *testing.B) {
	const streams = 200
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // The second empties the pools.
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc + stats.StackInuse)
	}
	finish := make(chan bool)
	eachSubject(b, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		send(w, "data: 1\n\n")
		<-finish
	}, func(b *testing.B, client *http.Client, address string) {
		var open []io.Reader
		before := inUse()
		for range streams {
			open = append(open, begin(b, client, newRequest(b, http.MethodPost, address, bytes.NewReader(make([]byte, 2<<10)))).Body)
		}
		b.ReportMetric((inUse()-before)/streams, "B/stream")
		b.ReportMetric(0, "ns/op")
		for range open {
			finish <- true
		}
		for _, body := range open {
			readAll(b, body)
		}
	})
}
