package proxy

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// watch shows one exchange to the observer. It keeps traffic.Exchange's
// promises, and keeps the observer's faults from the traffic.
type watch struct {
	proxy *Proxy
	mu    sync.Mutex
	// exchange is nil if nobody watches, and after the end.
	exchange traffic.Exchange
	// broken means that the observer panicked, and is told only of the end.
	broken bool
}

func (w *watch) begin(seen *traffic.Request) {
	if observer := w.proxy.options.Observer; observer != nil {
		w.guard(func() { w.exchange = observer.Begin(seen) })
	}
}

func (w *watch) requestBody(chunk []byte, last bool) {
	w.show(func() {
		if len(chunk) > 0 {
			w.exchange.RequestBody(chunk)
		}
		if last {
			w.exchange.RequestEnd()
		}
	})
}

func (w *watch) response(status int, header http.Header) {
	w.show(func() { w.exchange.Response(status, header, time.Now()) })
}

func (w *watch) responseBody(chunk []byte, last bool) {
	if len(chunk) > 0 {
		w.show(func() { w.exchange.ResponseBody(chunk, time.Now()) })
	}
	if last {
		w.end(nil)
	}
}

func (w *watch) message(fromClient bool, payload []byte, at time.Time) {
	w.show(func() { w.exchange.Message(fromClient, payload, at) })
}

func (w *watch) gap(kind step.Capture) {
	w.proxy.stats.captureGaps.Add(1)
	w.show(func() { w.exchange.Gap(kind) })
}

func (w *watch) end(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.exchange != nil {
		w.guard(func() { w.exchange.End(err, time.Now()) })
		w.exchange = nil
	}
}

func (w *watch) show(tell func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.exchange == nil || w.broken {
		return
	}
	if w.guard(tell); w.broken {
		w.guard(func() { w.exchange.Gap(step.CaptureUndecodable) })
	}
}

func (w *watch) guard(tell func()) {
	defer func() {
		if fault := recover(); fault != nil && !w.broken {
			w.broken = true
			w.proxy.stats.captureFaults.Add(1)
			// The panic's value might quote traffic, so only its type is logged.
			w.proxy.options.Logger.Error("a call was relayed but not captured",
				"panic", fmt.Sprintf("%T", fault), "stack", string(debug.Stack()))
		}
	}()
	tell()
}
