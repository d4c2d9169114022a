package stitch

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/wirescore/wirescore/proxy/mcp"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

// exchange gathers one request, and hands the rest to whatever the request turns out to be.
type exchange struct {
	t   *Tracer
	req *traffic.Request
	// endpoint is set if the URL is a model API's.
	endpoint wire.Endpoint
	isModel  bool
	route    *Route

	request, reply capture
	status         int
	header         http.Header
	firstChunk     time.Time
	gap            step.Capture
	// watcher is nil until the request has been seen.
	watcher watcher
}

// watcher follows one kind of exchange from the end of its request.
type watcher interface {
	chunk(chunk []byte, at time.Time)
	message(fromClient bool, payload []byte, at time.Time)
	end(err error, at time.Time)
}

// unconcerned is embedded by watchers for what they have no use for.
type unconcerned struct{}

func (unconcerned) chunk([]byte, time.Time)         {}
func (unconcerned) message(bool, []byte, time.Time) {}
func (unconcerned) end(error, time.Time)            {}

// Begin implements [traffic.Observer].
func (t *Tracer) Begin(req *traffic.Request) traffic.Exchange {
	x := &exchange{
		t: t, req: req,
		request: capture{pool: &requestBuffers, limit: t.opts.MaxCapture},
		reply:   capture{pool: &replyBuffers, limit: t.opts.MaxCapture},
	}
	t.guarded(func() {
		t.opts.Redactor.Learn(req.Header, req.URL)
		if req.Identity.Run != "" && t.full(req.Identity.Run) {
			x.watcher = unconcerned{}
		} else if x.endpoint, x.isModel = wire.Recognise(req.Method, req.URL); !x.isModel {
			x.route = t.routeFor(req)
		}
	})
	return x
}

func (x *exchange) RequestBody(chunk []byte) {
	kind := x.req.Header.Get("Content-Type")
	// Uploads are of no interest. curl and urllib call everything a form.
	mayBeJSON := x.req.Method == http.MethodPost && (kind == "" || strings.Contains(kind, "json") || strings.Contains(kind, "urlencoded"))
	if x.watcher == nil && (x.isModel || x.route != nil || mayBeJSON) {
		x.request.write(chunk, x.req.ContentLength)
	}
}

func (x *exchange) RequestEnd() {
	if x.watcher != nil {
		return
	}
	defer x.t.recoverFault()
	defer x.request.release()
	x.watcher = unconcerned{} // in case of a fault
	body, gap := x.request.content(x.req.Header)
	x.Gap(gap)
	x.watcher = x.classify(body)
	// A server may answer before it has read the whole request.
	if early := x.reply.buffer; early != nil {
		x.reply.buffer, x.reply.size = nil, 0
		x.watcher.chunk(*early, x.firstChunk)
	}
}

func (x *exchange) classify(body []byte) watcher {
	if x.req.Refused {
		return x.watchPlain()
	}
	if x.isModel {
		if w := x.watchModel(body); w != nil {
			return w
		}
	}
	listens := x.req.Method == http.MethodGet && strings.Contains(x.req.Header.Get("Accept"), eventStream)
	switch {
	case x.req.Stdio, mcp.Sniff(body), x.req.Header.Get(sessionHeader) != "", x.req.Header.Get(versionHeader) != "" && (len(body) > 0 || listens):
		return x.watchMCP(body)
	case x.req.Call != nil || x.route != nil:
		return x.watchRoute(body)
	case listens:
		return &mcpExchange{exchange: x}
	}
	return x.watchPlain()
}

func (x *exchange) Response(status int, header http.Header, _ time.Time) {
	x.status, x.header = status, header
	if w, isMCP := x.watcher.(*mcpExchange); isMCP {
		x.t.guarded(w.responded)
	}
}

func (x *exchange) ResponseBody(chunk []byte, at time.Time) {
	defer x.t.recoverFault()
	if x.firstChunk.IsZero() {
		x.firstChunk = at
	}
	if x.watcher == nil {
		x.reply.write(chunk, 0)
		return
	}
	x.watcher.chunk(chunk, at)
}

func (x *exchange) Message(fromClient bool, payload []byte, at time.Time) {
	defer x.t.recoverFault()
	x.RequestEnd()
	x.watcher.message(fromClient, payload, at)
}

func (x *exchange) Gap(gap step.Capture) {
	x.gap = cmp.Or(x.gap, gap)
}

func (x *exchange) End(err error, at time.Time) {
	defer x.t.recoverFault()
	defer x.reply.release()
	x.RequestEnd()
	x.watcher.end(err, at)
}

// newFlight starts the step of a call that the exchange makes.
func (x *exchange) newFlight(kind step.Kind, at time.Time) flight {
	return flight{
		step: step.Step{Common: step.Common{Kind: kind, Status: step.StatusOK, Start: at, Observed: true}},
		link: linkIn(x.req.Header),
	}
}

// failTransport marks a call whose reply did not arrive whole.
func failTransport(s *step.Step, err error) {
	s.Status, s.ErrorType, s.Error = step.StatusError, "connection", err.Error()
	if errors.Is(err, traffic.ErrClientGone) {
		s.ErrorType = "cancelled"
	}
}

// noteGap marks and counts what is missing from a step.
func (t *Tracer) noteGap(s *step.Step, gap step.Capture) {
	if s.Capture != "" {
		return
	}
	switch s.Capture = gap; gap {
	case step.CaptureTruncated:
		t.counts.truncated.Add(1)
	case step.CaptureUndecodable:
		t.counts.undecodable.Add(1)
	}
}
