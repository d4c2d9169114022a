package recorded

import (
	"bytes"
	"container/heap"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
)

// reorderWindow is how many bytes of entries are held back. Recorders write
// entries as they start or as they end, and calls overlap either way.
const reorderWindow = 64 << 20

// timeline plays the parts of recorded calls in the order in which they happened.
type timeline struct {
	tracer *stitch.Tracer
	events events
	added  int
	held   int
	swept  time.Time
	// streams are the open MCP streams that carry replies to other requests.
	streams []*replyStream
}

type event struct {
	at    time.Time
	order int
	play  func()
}

type events []event

func (e events) Len() int      { return len(e) }
func (e events) Swap(i, j int) { e[i], e[j] = e[j], e[i] }
func (e events) Less(i, j int) bool {
	return e[i].at.Before(e[j].at) || e[i].at.Equal(e[j].at) && e[i].order < e[j].order
}
func (e *events) Push(x any) { *e = append(*e, x.(event)) } //nolint:forcetypeassert // only schedule pushes
func (e *events) Pop() any {
	*e = slices.Delete(*e, len(*e)-1, len(*e))
	return nil
}

func (t *timeline) schedule(at time.Time, play func()) {
	t.added++
	heap.Push(&t.events, event{at, t.added, play})
}

func (t *timeline) add(c *call) {
	const overhead = 2048
	size := len(c.body) + len(c.replyBody) + overhead
	t.held += size
	var x traffic.Exchange
	t.schedule(c.request.Start, func() {
		x = t.tracer.Begin(&c.request)
		x.Gap(c.gap)
		x.RequestBody(c.body)
		x.RequestEnd()
		t.posted(c)
	})
	if c.status == http.StatusSwitchingProtocols || c.request.Method == http.MethodGet {
		c.firstByte = c.request.Start // such a reply lasts, and recorders differ on when it began
	}
	var rest []byte
	t.schedule(c.firstByte, func() { rest = t.respond(c, x) })
	for _, m := range c.messages {
		at := time.UnixMicro(int64(m.Time * 1e6))
		at = slices.MaxFunc([]time.Time{at, c.firstByte}, time.Time.Compare)
		c.end = slices.MaxFunc([]time.Time{at, c.end}, time.Time.Compare)
		t.schedule(at, func() { x.Message(m.Type == "send", []byte(m.Data), at) })
	}
	t.schedule(c.end, func() {
		t.held -= size
		t.streams = slices.DeleteFunc(t.streams, func(s *replyStream) bool { return s.call == c && s.flush(c.end) })
		if len(rest) > 0 {
			x.ResponseBody(rest, c.end)
		}
		x.End(c.err, c.end)
	})
	for t.held > reorderWindow {
		t.playNext()
	}
}

// respond plays the reply's beginning and returns the rest. An archive has no
// time for each event, so all but a stream's last come at once.
func (t *timeline) respond(c *call, x traffic.Exchange) (rest []byte) {
	if c.status == 0 {
		return nil
	}
	x.Response(c.status, c.header, c.firstByte)
	if len(c.replyBody) == 0 {
		return nil
	}
	cut := 1
	if strings.HasPrefix(c.header.Get("Content-Type"), "text/event-stream") {
		if c.request.Method == http.MethodGet && t.openStream(c, x) {
			return nil
		}
		cut = max(bytes.LastIndex(c.replyBody, []byte("\ndata:")), 1)
	}
	x.ResponseBody(c.replyBody[:cut], c.firstByte)
	return c.replyBody[cut:]
}

func (t *timeline) playNext() {
	next := t.events[0]
	heap.Pop(&t.events)
	if next.at.Sub(t.swept) >= time.Second {
		t.swept = next.at
		t.tracer.Advance(next.at)
	}
	next.play()
}

func (t *timeline) drain() {
	for len(t.events) > 0 {
		t.playNext()
	}
}

// replyStream is a stream of MCP's old SSE transport. Each reply on it is
// played once its request has been.
type replyStream struct {
	call     *call
	exchange traffic.Exchange
	posts    string
	messages [][]byte
	asked    map[string]bool
}

func (t *timeline) openStream(c *call, x traffic.Exchange) bool {
	s := &replyStream{call: c, exchange: x, asked: map[string]bool{}}
	var events wire.SSE
	events.Write(c.replyBody, func(name, data []byte) {
		if string(name) != "endpoint" {
			s.messages = append(s.messages, bytes.Clone(data))
		} else if posts, err := c.request.URL.Parse(string(data)); err == nil {
			s.posts = posts.String()
		}
	})
	if s.posts == "" {
		return false
	}
	x.ResponseBody([]byte("event: endpoint\ndata: "+s.posts+"\n\n"), c.firstByte)
	t.streams = append(t.streams, s)
	return true
}

func (t *timeline) posted(c *call) {
	for _, s := range t.streams {
		if message := rawjson.Parse(c.body); s.posts == c.request.URL.String() {
			if message.Get("method").Exists() {
				s.asked[message.Get("id").String()] = true
			}
			t.schedule(c.end, func() { s.play(c.end) })
		}
	}
}

// play stops before a reply to a request yet to come, and after a request that the client must answer.
func (s *replyStream) play(at time.Time) {
	for len(s.messages) > 0 {
		message := rawjson.Parse(s.messages[0])
		id, isRequest := message.Get("id"), message.Get("method").Exists()
		if !isRequest && id.Exists() && !s.asked[id.String()] {
			return
		}
		s.exchange.Message(false, message, at)
		if s.messages = s.messages[1:]; isRequest && id.Exists() {
			return
		}
	}
}

func (s *replyStream) flush(at time.Time) bool {
	for _, message := range s.messages {
		s.exchange.Message(false, message, at)
	}
	s.messages = nil
	return true
}
