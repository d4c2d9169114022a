package load

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"
)

// Route is the way through a proxy to the upstream.
type Route struct {
	// BaseURL is a reverse proxy's. Empty is the upstream's own.
	BaseURL string
	// Proxy is the address of a proxy that takes CONNECT, if any.
	Proxy string
	// Translates means that the proxy may rewrite bodies, so only what they say is checked.
	Translates bool
}

// Client plays sessions over connections that it keeps alive. It is safe for concurrent use.
type Client struct {
	route     Route
	upstream  *Upstream
	transport *http.Transport
}

// NewClient returns a client, which must be closed.
func (u *Upstream) NewClient(route Route, roots *x509.CertPool) *Client {
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: 1024, DisableCompression: true}
	if route.Proxy != "" {
		transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: route.Proxy})
	}
	if route.BaseURL == "" {
		route.BaseURL = u.URL
	}
	return &Client{route, u, transport}
}

// Close closes the client's connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Timing is how long after a request's start the first and last bytes of its reply's body came.
type Timing struct{ First, Last time.Duration }

// Play makes a session's calls in order, and checks each request and reply.
func (c *Client) Play(ctx context.Context, session Session) ([]Timing, error) {
	timings := make([]Timing, len(session.calls))
	for i, call := range session.calls {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.route.BaseURL+call.path, bytes.NewReader(call.request))
		if err != nil {
			return nil, err
		}
		request.Header = http.Header{
			"Accept": {"application/json, text/event-stream"}, "Content-Type": {"application/json"},
			"Authorization": {"Bearer sk-bench-0f3a9c1d7e5b42688a61c4d2"}, "User-Agent": {"OpenAI/Python 2.8.0"},
		}
		if call.mcpSession != "" && i > 0 {
			request.Header.Set(sessionHeader, call.mcpSession)
		}
		if timings[i], err = c.send(request, call); err != nil {
			return nil, fmt.Errorf("request %d of a session: %w", i+1, err)
		}
	}
	return timings, nil
}

func (c *Client) send(request *http.Request, call *call) (timing Timing, err error) {
	c.upstream.expected.Store(call.ticket, call)
	defer c.upstream.expected.Delete(call.ticket)
	body := buffers.Get().(*bytes.Buffer)
	defer release(body)

	start := time.Now()
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return timing, err
	}
	defer response.Body.Close()
	_, err = body.ReadFrom(io.LimitReader(response.Body, 1))
	timing.First = time.Since(start)
	if err == nil {
		_, err = body.ReadFrom(response.Body)
	}
	timing.Last = time.Since(start)
	if err != nil {
		return timing, err
	}
	return timing, c.check(call, response.StatusCode, body.Bytes())
}

func (c *Client) check(call *call, status int, body []byte) error {
	switch {
	case status != http.StatusOK && status != http.StatusAccepted:
		return fmt.Errorf("status %d: %.200s", status, body)
	case c.route.Translates:
		if said(body) != call.says {
			return fmt.Errorf("the reply says something else: %.200s", body)
		}
	case !call.intact.Load():
		return errors.New("the request did not reach the upstream as it was sent")
	case !bytes.Equal(body, bytes.Join(call.reply, nil)):
		return fmt.Errorf("the reply was changed: %.200s", body)
	}
	return nil
}

// said joins the text and tool arguments of a chat reply, streamed or not.
func said(body []byte) string {
	var text []byte
	for event := range bytes.SplitSeq(body, []byte("\n\n")) {
		choice := gjson.GetBytes(bytes.TrimPrefix(event, []byte("data: ")), "choices.0")
		for _, path := range []string{"delta.content", "message.content", "message.tool_calls.0.function.arguments"} {
			text = append(text, choice.Get(path).Str...)
		}
	}
	return string(text)
}
