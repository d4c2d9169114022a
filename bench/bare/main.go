// Command bare is the benchmark's floor in Go: a tuned httputil.ReverseProxy that only forwards.
// Usage: bare ADDRESS UPSTREAM_URL CERTIFICATE_AND_KEY_FILE
package main

import (
	"crypto/tls"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"runtime/debug"
	"sync"
)

const bufferBytes = 32 << 10

type buffers struct{ sync.Pool }

func (b *buffers) Get() []byte       { return b.Pool.Get().(*[bufferBytes]byte)[:] }
func (b *buffers) Put(buffer []byte) { b.Pool.Put((*[bufferBytes]byte)(buffer)) }

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: bare ADDRESS UPSTREAM_URL CERTIFICATE_AND_KEY_FILE")
	}
	upstream, err := url.Parse(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	debug.SetGCPercent(400) // so small a heap would otherwise be collected all the time
	proxy := &httputil.ReverseProxy{
		Rewrite:    func(r *httputil.ProxyRequest) { r.SetURL(upstream) },
		BufferPool: &buffers{sync.Pool{New: func() any { return new([bufferBytes]byte) }}},
		Transport: &http.Transport{
			MaxIdleConnsPerHost: 1024, DisableCompression: true,
			TLSClientConfig: &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(0)},
		},
	}
	log.Fatal(http.ListenAndServeTLS(os.Args[1], os.Args[3], os.Args[3], http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Without this, a fast reply is now and then cut short.
		_ = http.NewResponseController(w).EnableFullDuplex()
		proxy.ServeHTTP(w, r)
	})))
}
