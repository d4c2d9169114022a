package stdio

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/wirescore/wirescore/proxy/internal/basic"
	"github.com/wirescore/wirescore/proxy/traffic"
)

const (
	// maxBacklog bounds the lines that wait for a slow proxy.
	maxBacklog = 2 * traffic.MaxMessage
	// retryAfter spaces out attempts to reach a proxy that is away.
	retryAfter  = time.Second
	joinTimeout = 5 * time.Second
	// lastWait is how long the wrapper stays, after the server, for its last lines to leave.
	lastWait = 500 * time.Millisecond
)

// copier sends lines to the proxy, from a goroutine of its own.
type copier struct {
	proxy *url.URL
	name  string
	wake  chan struct{}

	mu      sync.Mutex
	backlog []byte
	// dropping means that the backlog already ends with a Lost line.
	dropping bool

	// The rest belongs to the sending goroutine.
	conn    io.WriteCloser
	hungUp  chan struct{}
	retryAt time.Time
	missed  bool
	// trouble is why the proxy last could not be reached.
	trouble error
}

// start begins sending. The function that it returns ends it, and reports
// whether the proxy missed lines for being out of reach.
func (c *copier) start() (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	finish, finished := make(chan struct{}), make(chan struct{})
	c.wake = make(chan struct{}, 1)
	go func() {
		defer close(finished)
		for {
			select {
			case <-c.wake:
				c.send(ctx)
			case <-finish:
				c.send(ctx)
				c.leave()
				return
			}
		}
	}()
	return func() error {
		defer cancel()
		defer time.AfterFunc(lastWait, cancel).Stop()
		close(finish)
		<-finished
		return c.trouble
	}
}

// add never waits for the proxy.
func (c *copier) add(kind Kind, text []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.backlog)+len(text) > maxBacklog {
		kind, text = Lost, nil
	}
	if kind != Lost || !c.dropping {
		c.backlog = Line{Kind: kind, At: time.Now(), Text: text}.appendTo(c.backlog)
	}
	c.dropping = kind == Lost
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *copier) send(ctx context.Context) {
	c.mu.Lock()
	lines := c.backlog
	c.backlog, c.dropping = nil, false
	c.mu.Unlock()
	if len(lines) == 0 {
		return
	}
	select {
	case <-c.hungUp:
		c.leave()
	default:
	}
	if c.conn == nil && time.Now().Before(c.retryAt) {
		return
	}
	if c.missed {
		lines = append(Line{Kind: Lost, At: time.Now()}.appendTo(nil), lines...)
	}
	err := c.join(ctx)
	if err == nil {
		_, err = c.conn.Write(lines)
	}
	if c.missed = err != nil; c.missed {
		c.trouble, c.retryAt = err, time.Now().Add(retryAfter)
		c.leave()
	}
}

// join connects to the proxy unless it is connected.
func (c *copier) join(ctx context.Context) error {
	if c.conn != nil {
		return nil
	}
	attempt, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(attempt, http.MethodGet, "http://"+c.proxy.Host+"/"+Scheme+"/"+url.PathEscape(c.name), nil)
	if err != nil {
		return err
	}
	request.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {Protocol}}
	basic.SetProxyUser(request.Header, c.proxy.User)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	conn, upgraded := response.Body.(io.ReadWriteCloser)
	if !upgraded {
		_ = response.Body.Close()
		return fmt.Errorf("it answered %s", response.Status)
	}
	hungUp := make(chan struct{})
	c.conn, c.hungUp = conn, hungUp
	go func() {
		defer close(hungUp)
		defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
		_, _ = io.Copy(io.Discard, conn) // The proxy says nothing but goodbye.
	}()
	return nil
}

func (c *copier) leave() {
	if c.conn != nil {
		_ = c.conn.Close()
		<-c.hungUp
		c.conn, c.hungUp = nil, nil
	}
}

// splitter cuts one direction of a session into lines for a copier.
type splitter struct {
	copier  *copier
	kind    Kind
	partial []byte
	tooLong bool
}

func (s *splitter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if s.tooLong = s.tooLong || len(s.partial)+len(piece) > traffic.MaxMessage; !s.tooLong {
			s.partial = append(s.partial, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			s.endLine()
		}
	}
	return len(p), nil
}

func (s *splitter) endLine() {
	if text := bytes.TrimRight(s.partial, "\r\n"); s.tooLong {
		s.copier.add(Lost, nil)
	} else if len(text) > 0 {
		s.copier.add(s.kind, text)
	}
	s.partial, s.tooLong = nil, false
}
