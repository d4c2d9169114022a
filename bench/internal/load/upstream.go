package load

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

const sessionHeader = "Mcp-Session-Id"

// Upstream is the model and the MCP server, on loopback, over TLS and HTTP/1.1.
type Upstream struct {
	*httptest.Server
	// expected maps a ticket to its call.
	expected sync.Map
}

// NewUpstream starts an upstream, which must be closed. Port 0 is any.
func NewUpstream(port int, certificate *tls.Certificate) (*Upstream, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, err
	}
	u := &Upstream{}
	u.Server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(u.serve)}}
	u.TLS = &tls.Config{Certificates: []tls.Certificate{*certificate}}
	u.Config.ErrorLog = log.New(io.Discard, "", 0) // a client reports what matters
	u.StartTLS()
	return u, nil
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func release(buffer *bytes.Buffer) {
	buffer.Reset()
	buffers.Put(buffer)
}

func (u *Upstream) find(r *http.Request) *call {
	const digits = 10
	body := buffers.Get().(*bytes.Buffer)
	defer release(body)
	_, err := body.ReadFrom(r.Body)
	at := bytes.LastIndex(body.Bytes(), []byte(ticketPrefix))
	if err != nil || at < 0 {
		return nil
	}
	found, known := u.expected.Load(string(body.Bytes()[at:min(at+len(ticketPrefix)+digits, body.Len())]))
	if !known {
		return nil
	}
	c := found.(*call)
	c.intact.Store(bytes.Equal(body.Bytes(), c.request))
	return c
}

func (u *Upstream) serve(w http.ResponseWriter, r *http.Request) {
	c := u.find(r)
	switch {
	case c == nil:
		http.Error(w, "no client sent this request", http.StatusBadRequest)
	case c.streamed:
		stream(r.Context(), w, c)
	case c.reply == nil:
		w.WriteHeader(http.StatusAccepted)
	default:
		if c.mcpSession != "" {
			w.Header().Set(sessionHeader, c.mcpSession)
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(c.reply[0])))
		_, _ = w.Write(c.reply[0])
	}
}

func stream(ctx context.Context, w http.ResponseWriter, c *call) {
	w.Header().Set("Content-Type", "text/event-stream")
	for i, event := range c.reply {
		if _, err := w.Write(event); err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		if c.crowd == nil {
			continue
		}
		if i == 0 {
			c.crowd.join(ctx)
			time.Sleep(rand.N(c.pause)) // or all streams would keep step
		}
		time.Sleep(c.pause)
	}
}

// Crowd makes sure that a number of streams are open at the same time.
type Crowd struct {
	missing atomic.Int64
	whole   chan struct{}
}

// NewCrowd returns a crowd for that many streams.
func NewCrowd(streams int) *Crowd {
	c := &Crowd{whole: make(chan struct{})}
	c.missing.Store(int64(streams))
	return c
}

func (c *Crowd) join(ctx context.Context) {
	if c.missing.Add(-1) == 0 {
		close(c.whole)
	}
	select {
	case <-c.whole:
	case <-ctx.Done():
	}
}
