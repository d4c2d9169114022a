package proxy

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"github.com/wirescore/wirescore/proxy/traffic"
)

var errAborted = errors.New("the exchange was aborted")

// call is one request on its way through the proxy. It does the work of
// httputil.ReverseProxy, which copies every header, rewrites some and flushes
// more often than a stream needs.
type call struct {
	watch
	w     http.ResponseWriter
	in    *http.Request
	trace httptrace.ClientTrace
	// upload is nil unless the request body is passed on as it arrives.
	upload *upload
	// link is the connection that carries the call upstream.
	link *link
	// unflushed says that part of the reply is still in the server's buffer.
	unflushed bool

	interimMu sync.Mutex
	answered  bool
}

func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, seen *traffic.Request) {
	p.stats.requests.Add(1)
	c := &call{watch: watch{proxy: p}, w: w, in: r}
	c.trace = httptrace.ClientTrace{GotConn: c.gotConn, PutIdleConn: c.releaseLink, Got1xxResponse: c.passInterim}
	defer c.finish()

	out := outgoing(httptrace.WithClientTrace(r.Context(), &c.trace), r, seen)
	direct := p.upstream.transportFor(r)
	transport := p.intercept(out, seen, direct)
	_, untouched := transport.(*lazyTransport)
	c.begin(seen)

	response, err := c.roundTrip(transport, out, untouched)
	switch {
	case err != nil:
		c.fail(out.URL.Host, err)
	case response.StatusCode == http.StatusSwitchingProtocols:
		c.switchProtocols(response)
	default:
		c.reply(response, untouched)
	}
}

// outgoing turns a received request into one to send. The two share their header.
func outgoing(ctx context.Context, r *http.Request, seen *traffic.Request) *http.Request {
	out := r.WithContext(ctx)
	out.URL, out.RequestURI, out.Close = seen.URL, "", false
	header := out.Header
	upgrade := header["Upgrade"]
	// Cleartext HTTP/2 is an offer about this hop, and would hide what follows.
	upgrading := upgrade != nil && upgrade[0] != "h2c" && httpguts.HeaderValuesContainsToken(header["Connection"], "upgrade")
	trailers := httpguts.HeaderValuesContainsToken(header["Te"], "trailers")
	removeHopHeaders(header)
	if upgrading {
		header["Connection"], header["Upgrade"] = []string{"Upgrade"}, upgrade
	}
	if trailers {
		header["Te"] = []string{"trailers"}
	}
	return out
}

// removeHopHeaders removes what concerns one connection only.
func removeHopHeaders(header http.Header) {
	for _, names := range header["Connection"] {
		for name := range strings.SplitSeq(names, ",") {
			header.Del(textproto.TrimString(name))
		}
	}
	for _, name := range [...]string{
		"Connection", "Proxy-Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization",
		"Te", "Trailer", "Transfer-Encoding", "Upgrade",
	} {
		delete(header, name)
	}
}

// intercept lets the interceptors rewrite out, and returns what shall answer it.
func (p *Proxy) intercept(out *http.Request, seen *traffic.Request, next http.RoundTripper) http.RoundTripper {
	for _, interceptor := range p.options.Interceptors {
		next = interceptor.Intercept(out, seen, next)
		seen.Method, seen.URL, seen.Header, seen.ContentLength = out.Method, out.URL, out.Header, out.ContentLength
	}
	return next
}

func (c *call) roundTrip(transport http.RoundTripper, out *http.Request, untouched bool) (*http.Response, error) {
	if err := c.showBody(out, untouched); err != nil {
		return nil, traffic.ErrClientGone
	}
	if out.Header["User-Agent"] == nil {
		out.Header = out.Header.Clone()
		out.Header["User-Agent"] = nil // Or Go would send its own.
	}
	response, err := transport.RoundTrip(out)
	c.interimMu.Lock()
	c.answered = true
	c.interimMu.Unlock()
	if err == nil && response.Body == nil {
		response.Body = http.NoBody
	}
	return response, err
}

// passInterim relays 102, 103 and the like. The server sends 100 by itself,
// when the upstream's 100 has the transport start on the body.
func (c *call) passInterim(status int, header textproto.MIMEHeader) error {
	c.interimMu.Lock()
	defer c.interimMu.Unlock()
	if !c.answered && status != http.StatusContinue {
		c.writeHeader(status, http.Header(header))
		clear(c.w.Header())
	}
	return nil
}

// fail answers a request that got no response.
func (c *call) fail(host string, err error) {
	if cause := c.blame(err); c.in.Context().Err() != nil || errors.Is(err, traffic.ErrClientGone) || errors.Is(err, http.ErrAbortHandler) {
		c.abort(cause)
	}
	c.proxy.stats.noteUpstream(host, err)
	if c.upload != nil {
		c.upload.showRest()
	}
	c.end(err)
	c.closeIfUploading()
	refuse(c.w, http.StatusBadGateway, "no answer from "+host+": "+err.Error())
}

// blame tells a failure from the echo of a hang-up or a shutdown.
func (c *call) blame(err error) error {
	if c.in.Context().Err() == nil {
		return err
	}
	return cmp.Or(context.Cause(c.proxy.alive), traffic.ErrClientGone)
}

// abort breaks off the reply, so that the client cannot take it for complete.
func (c *call) abort(err error) {
	c.end(err)
	panic(http.ErrAbortHandler)
}

func (c *call) finish() {
	if c.upload != nil {
		c.upload.abandoned.Store(true)
	}
	c.end(errAborted) // Only a panic leaves the exchange open.
}
