package proxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// client is one accepted connection, for all its life.
type client struct {
	rewound
	proxy *Proxy
	// host is the peer's address without its port.
	host string
	// tunnel is set once the connection has made a CONNECT request.
	tunnel *tunnel
	// used says that it has carried a request, not counting the CONNECT that opened it.
	used atomic.Bool
	// handshaking says that our TLS handshake with it is under way, and secured that it succeeded.
	handshaking, secured atomic.Bool
	closing              sync.Once
}

type clientKey struct{}

func withClient(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, clientKey{}, beneathTLS(conn))
}

func clientOf(ctx context.Context) *client {
	c, _ := ctx.Value(clientKey{}).(*client)
	return c
}

func beneathTLS(conn net.Conn) net.Conn {
	for {
		secure, ok := conn.(*tls.Conn)
		if !ok {
			return conn
		}
		conn = secure.NetConn()
	}
}

// rewound is a connection that first gives back what an earlier reader took from it.
type rewound struct {
	net.Conn
	unread []byte
}

func (c *rewound) Read(p []byte) (int, error) {
	if len(c.unread) == 0 {
		return c.Conn.Read(p)
	}
	n := copy(p, c.unread)
	if c.unread = c.unread[n:]; len(c.unread) == 0 {
		c.unread = nil
	}
	return n, nil
}

// putBack returns to the connection what r has read ahead.
func (c *rewound) putBack(r *bufio.Reader) {
	ahead, _ := r.Peek(r.Buffered())
	c.unread = slices.Concat(ahead, c.unread)
}

func (c *rewound) CloseWrite() error { return closeWrite(c.Conn) }

func (c *client) Close() error {
	c.closing.Do(func() {
		if c.secured.Load() && !c.used.Load() {
			c.proxy.stats.note(&c.proxy.stats.abandoned, c.tunnel.host, nil)
		}
		c.proxy.clients.remove(c)
	})
	return c.Conn.Close()
}

func closeWrite(w io.Writer) error {
	if half, ok := w.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return errors.ErrUnsupported
}

// clients is the bounded set of open connections.
type clients struct {
	limit int
	mu    sync.Mutex
	open  map[*client]struct{}
	// emptied is closed when the last one goes.
	emptied chan struct{}
}

func (s *clients) add(c *client) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.open) >= s.limit {
		return false
	}
	if len(s.open) == 0 {
		s.open, s.emptied = map[*client]struct{}{}, make(chan struct{})
	}
	s.open[c] = struct{}{}
	return true
}

func (s *clients) remove(c *client) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.open, c); len(s.open) == 0 {
		close(s.emptied)
	}
}

func (s *clients) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.open)
}

func (s *clients) closeIf(doomed func(*client) bool) {
	s.mu.Lock()
	open := slices.Collect(maps.Keys(s.open))
	s.mu.Unlock()
	for _, c := range open {
		if doomed(c) {
			_ = c.Close()
		}
	}
}

func (s *clients) wait(ctx context.Context) error {
	s.mu.Lock()
	open, emptied := len(s.open), s.emptied
	s.mu.Unlock()
	if open == 0 {
		return nil
	}
	select {
	case <-emptied:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// entrance is a listener that turns clients away at the connection limit.
type entrance struct {
	net.Listener
	proxy *Proxy
}

func (e *entrance) Accept() (net.Conn, error) {
	for {
		conn, err := e.Listener.Accept()
		if err != nil {
			return nil, err
		}
		c := &client{rewound: rewound{Conn: conn}, proxy: e.proxy, host: hostname(conn.RemoteAddr().String())}
		if e.proxy.clients.add(c) {
			return c, nil
		}
		e.proxy.stats.overLimit.Add(1)
		go turnAway(conn)
	}
}

func turnAway(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	_, _ = conn.Read(make([]byte, 1)) // Clients drop a reply that precedes their request.
	refuseRaw(conn, http.StatusServiceUnavailable, "too many open connections; raise max_connections in the proxy's settings")
	// Closing on an unread request would reset the connection and lose the reply.
	_ = closeWrite(conn)
	_, _ = io.Copy(io.Discard, conn)
}

// handover is the listener through which opened tunnels return to the server.
type handover struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func newHandover() *handover {
	return &handover{conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (h *handover) give(conn net.Conn) {
	select {
	case h.conns <- conn:
	case <-h.closed:
		_ = conn.Close()
	}
}

func (h *handover) Accept() (net.Conn, error) {
	select {
	case conn := <-h.conns:
		return conn, nil
	case <-h.closed:
		return nil, net.ErrClosed
	}
}

func (h *handover) Close() error {
	h.once.Do(func() { close(h.closed) })
	return nil
}

func (h *handover) Addr() net.Addr { return &net.TCPAddr{} }
