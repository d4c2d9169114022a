package tape

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/redact"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

const (
	// maxHeld bounds the memory of one recorder, and so the size of a tape.
	maxHeld = 256 << 20
	// overhead is what an exchange is taken to hold apart from its bodies.
	overhead = 2 << 10
)

// Recorder gathers one run's traffic. All stays in memory until Finish, so that
// a credential that shows late is redacted from the start.
type Recorder struct {
	redactor *redact.Redactor

	mu            sync.Mutex
	takes         []*take
	held, dropped int
	finished      bool

	// Requests are cut into parts off the traffic's path, and under a lock of their own.
	cutting sync.WaitGroup
	table   partTable
}

// take is an exchange as it is being recorded.
type take struct {
	Exchange
	recorder *Recorder
	seen     *traffic.Request
	request  []byte
	encoding string
	cut      bool
}

// NewRecorder starts an empty tape.
func NewRecorder(redactor *redact.Redactor) *Recorder { return &Recorder{redactor: redactor} }

// Begin implements [traffic.Observer].
func (r *Recorder) Begin(seen *traffic.Request) traffic.Exchange { return (*observed)(r.begin(seen)) }

func (r *Recorder) begin(seen *traffic.Request) *take {
	x := &take{recorder: r, seen: seen}
	x.Start, x.Method, x.RequestHeader = seen.Start, seen.Method, seen.Header.Clone()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finished || r.held+overhead > maxHeld {
		r.dropped++
		x.Gap, x.cut = step.CaptureTruncated, true
		return x
	}
	r.takes, r.held = append(r.takes, x), r.held+overhead
	return x
}

// observed is a take as the proxy fills it.
type observed take

func (x *observed) note(change func()) {
	x.recorder.mu.Lock()
	defer x.recorder.mu.Unlock()
	if !x.recorder.finished {
		change()
	}
}

// grow appends to a body for as long as it and the tape have room.
func (x *observed) grow(body, chunk []byte) []byte {
	if x.Exchange.Gap != "" || len(body)+len(chunk) > alter.MaxBody || x.recorder.held+len(chunk) > maxHeld {
		x.Exchange.Gap = cmp.Or(x.Exchange.Gap, step.CaptureTruncated)
		x.recorder.held -= len(body)
		return nil // Half a key would no longer be known for one.
	}
	x.recorder.held += len(chunk)
	return append(body, chunk...)
}

func (x *observed) RequestBody(chunk []byte) {
	x.note(func() { x.request = x.grow(x.request, chunk) })
}

func (x *observed) RequestEnd() { x.note((*take)(x).cutRequest) }

func (x *observed) Response(status int, header http.Header, at time.Time) {
	x.note(func() {
		x.Status, x.Header, x.FirstByte = status, header.Clone(), at
		x.encoding, x.Marks, x.Refused = header.Get("Content-Encoding"), x.seen.Marks, x.seen.Refused
	})
}

func (x *observed) ResponseBody(chunk []byte, _ time.Time) {
	x.note(func() { x.Body = x.grow(x.Body, chunk) })
}

func (x *observed) Message(fromClient bool, payload []byte, at time.Time) {
	x.note(func() {
		if data := x.grow(nil, payload); data != nil {
			x.Messages = append(x.Messages, Message{fromClient, at, data})
		}
	})
}

func (x *observed) Gap(gap step.Capture) { x.note(func() { x.Exchange.Gap = gap }) }

func (x *observed) End(err error, at time.Time) {
	x.note(func() {
		if x.Exchange.End, x.Marks, x.Refused = at, x.seen.Marks, x.seen.Refused; err != nil {
			x.Error, x.Abandoned = err.Error(), errors.Is(err, traffic.ErrClientGone)
		}
	})
}

// cutRequest frees what the request shares with earlier ones. The recorder's lock is held.
func (x *take) cutRequest() {
	if x.cut {
		return
	}
	r, body := x.recorder, x.request
	x.cut, x.request = true, nil
	r.cutting.Go(func() {
		plain, err := wire.Decompress(x.RequestHeader.Get("Content-Encoding"), body, alter.MaxBody)
		if err != nil {
			plain = nil
		}
		r.redactor.LearnBody(plain)
		_, isModel := wire.Recognise(x.Method, x.seen.URL)
		segments, kept := r.table.store(plain, isModel)
		r.mu.Lock()
		defer r.mu.Unlock()
		if x.Request, r.held = segments, r.held-len(body)+kept; err != nil {
			x.Gap = step.CaptureUndecodable
		}
	})
}

// Intercept belongs between the faults and the upstream. It records the true
// reply to a call that a fault goes on to damage, since a replay will damage it again.
func (r *Recorder) Intercept(_ *http.Request, seen *traffic.Request, next http.RoundTripper) http.RoundTripper {
	return alter.RoundTrip(func(req *http.Request) (*http.Response, error) {
		if seen.Fault == "" {
			return next.RoundTrip(req)
		}
		x := (*observed)(r.begin(seen))
		x.note(func() { x.Unseen = true })
		x.RequestBody(alter.Peek(req))
		x.RequestEnd()
		resp, err := next.RoundTrip(req)
		if err != nil {
			x.End(err, time.Now())
			return nil, err
		}
		x.Response(resp.StatusCode, resp.Header, time.Now())
		resp.Body = &shownBody{resp.Body, x}
		return resp, nil
	})
}

type shownBody struct {
	io.ReadCloser
	to *observed
}

func (b *shownBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.to.ResponseBody(p[:n], time.Time{}); errors.Is(err, io.EOF) {
		b.to.End(nil, time.Now())
	} else if err != nil {
		b.to.End(err, time.Now())
	}
	return n, err
}

// Finish ends the recording, and redacts it. An exchange that is still open keeps what it has.
func (r *Recorder) Finish(head Head) *Tape {
	r.mu.Lock()
	r.finished, head.Version, head.Dropped = true, version, r.dropped
	for _, x := range r.takes {
		x.cutRequest()
	}
	r.mu.Unlock()
	r.cutting.Wait()

	t := &Tape{Head: head}
	for _, x := range r.takes {
		r.redactor.Learn(x.RequestHeader, x.seen.URL)
		r.redactor.Learn(x.Header, nil)
	}
	t.User = nil
	for _, said := range head.User {
		t.User = append(t.User, r.redactor.String(said))
	}
	for _, part := range r.table.parts {
		t.parts = append(t.parts, redactPart(r.redactor, part))
	}
	for _, x := range r.takes {
		t.Exchanges = append(t.Exchanges, x.redacted(r.redactor))
	}
	return t
}

func (x *take) redacted(r *redact.Redactor) *Exchange {
	out := x.Exchange
	if out.End.IsZero() {
		out.End, out.Error, out.Abandoned = time.Now(), "still open at the end of the run", true
	}
	out.URL, out.Query, out.Error = r.URL(x.seen.URL), r.QueryDigests(x.seen.URL), r.String(out.Error)
	out.RequestHeader, out.Header = plainHeader(r, x.RequestHeader), plainHeader(r, x.Header)
	out.Session = x.Header.Get("Mcp-Session-Id") != ""
	if target, err := x.seen.URL.Parse(x.Header.Get("Location")); err == nil && x.Header.Get("Location") != "" {
		out.Header.Set("Location", r.URL(target))
	}
	for i, s := range out.Request {
		if len(out.Request) == 1 {
			out.Request[i].Text = Redact(r, s.Text)
		} else if s.Parts == nil {
			out.Request[i].Text = redactPart(r, s.Text)
		}
	}
	body, err := wire.Decompress(x.encoding, x.Body, alter.MaxBody)
	if err != nil && out.Error == "" && len(x.Body) > 0 {
		body, out.Gap = nil, step.CaptureUndecodable
	}
	if err != nil && bytes.Equal(body, x.Body) {
		body = nil // What cannot be read cannot be redacted.
	}
	if out.Status >= http.StatusBadRequest && utf8.Valid(body) {
		body = []byte(r.Accounts(string(body)))
	}
	out.Body = Redact(r, body)
	redactMessages(r, out.Messages)
	return &out
}

// plainHeader gives the headers that may be kept, for a body that is decompressed and redacted.
func plainHeader(r *redact.Redactor, header http.Header) http.Header {
	kept := r.Header(header)
	kept.Del("Content-Encoding")
	kept.Del("Content-Length")
	return kept
}
