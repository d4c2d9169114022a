package stitch

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

const eventStream = "text/event-stream"

// modelExchange follows a model call over HTTP.
type modelExchange struct {
	unconcerned
	*exchange
	// turn is nil once the reply has been taken.
	turn *turn
	// length is the reply's declared one, or -1, and is read at the first chunk.
	length int64
	peeks  int
}

// watchModel returns nil if the request turns out to be for some other API.
func (x *exchange) watchModel(body []byte) watcher {
	switch {
	case x.endpoint.Socket && strings.EqualFold(x.req.Header.Get("Upgrade"), "websocket"):
		return &socketExchange{exchange: x, lanes: map[string][]*turn{}}
	case x.endpoint.Socket:
		return nil
	case x.endpoint.Fetch != "":
		if parked, ok := x.t.background.Peek(x.endpoint.Fetch); ok {
			return &modelExchange{exchange: x, turn: parked}
		}
		return nil
	}
	split, err := x.endpoint.Request(body)
	if errors.Is(err, wire.ErrNotModelCall) {
		return nil
	}
	return &modelExchange{exchange: x, turn: x.startTurn(split, x.req)}
}

func (x *exchange) startTurn(split wire.Request, req *traffic.Request) *turn {
	c := &turn{flight: x.newFlight(step.KindLLM, req.Start)}
	c.step.LLM = step.LLM{
		Operation: x.endpoint.Operation, Provider: x.endpoint.Provider, Host: req.URL.Hostname(),
		Model: split.Model, Streamed: split.Stream,
	}
	x.t.noteGap(&c.step, x.gap)
	if c.step.Operation == "embeddings" {
		x.t.beginAside(req, &c.flight)
		return c
	}
	who := req.Identity
	q := &request{
		explicit: who.Run != "", previous: split.PreviousResponseID, conversation: split.ConversationID,
		forcesTool: split.ForcesTool,
		stores:     split.Stored || strings.HasSuffix(req.URL.Path, "/responses"), resent: isResent(req.Header), tools: x.t.toolsOf(split.Tools),
	}
	if q.scope = xxhash.Sum64String(who.Run); !q.explicit {
		q.scope = uint64(key(0).withText(who.Agent).withText(who.Task))
	}
	var messages [][]byte
	q.prompt, messages = x.t.promptOf(x.endpoint, split.System, split.Messages)
	q.raw = make([]uint64, len(messages))
	for i, m := range messages {
		q.raw[i] = xxhash.Sum64(m)
	}
	q.decode = func(i int) step.Message { return x.endpoint.Message(messages[i]) }
	q.prepare()
	c.request = q
	x.t.beginTurn(req, c)
	q.decode = nil // the body's buffer is about to be reused
	return c
}

// isResent reads the marks that the OpenAI, Anthropic and AWS SDKs put on retries.
func isResent(header http.Header) bool {
	count, attempt := header.Get("X-Stainless-Retry-Count"), header.Get("Amz-Sdk-Request")
	return count != "" && count != "0" || strings.Contains(attempt, "attempt=") && !strings.Contains(attempt+";", "attempt=1;")
}

// chunk takes the reply as soon as it is whole, which is before the client has
// all of it. So the client's next request always finds its thread up to date.
func (w *modelExchange) chunk(chunk []byte, at time.Time) {
	if w.turn == nil {
		return
	}
	if w.reply.size == 0 {
		w.length = -1
		if declared := w.header.Get("Content-Length"); declared != "" {
			w.length, _ = strconv.ParseInt(declared, 10, 64)
		}
	}
	w.reply.write(chunk, w.length)
	const mostPeeks = 4 // a reply that keeps quoting its own end marker is not decoded each time
	if w.reply.size == w.length {
		w.end(nil, at)
	} else if w.peeks < mostPeeks && endsStream(chunk) {
		w.peeks++
		if reply, gap := w.decode(); reply.Complete {
			w.finish(&reply, gap, nil, at)
		}
	}
}

// endsStream looks for the events after which clients stop reading.
func endsStream(chunk []byte) bool {
	const tail = 48
	end := chunk[max(len(chunk)-tail, 0):]
	return bytes.Contains(end, []byte("[DONE]")) || bytes.Contains(end, []byte("message_stop")) ||
		bytes.Contains(chunk, []byte(`"response.completed"`)) && bytes.HasSuffix(end, []byte("\n"))
}

func (w *modelExchange) end(err error, at time.Time) {
	if w.turn == nil {
		return
	}
	// If decoding fails, the call must still end.
	reply, gap := wire.Reply{Undecodable: true}, step.Capture("")
	w.t.guarded(func() { reply, gap = w.decode() })
	w.finish(&reply, gap, err, at)
}

func (w *modelExchange) decode() (wire.Reply, step.Capture) {
	body, gap := w.reply.content(w.header)
	return w.endpoint.Reply(w.status, w.header, body), cmp.Or(w.gap, gap)
}

func (w *modelExchange) finish(reply *wire.Reply, gap step.Capture, err error, at time.Time) {
	c := w.turn
	w.turn = nil
	defer w.reply.release()
	if id := w.endpoint.Fetch; id != "" {
		// A poll that fails says nothing about the call. Of two that succeed, one takes it.
		if reply.Pending || !reply.Complete || w.status >= http.StatusBadRequest || !w.t.background.Remove(id) {
			return
		}
	} else if reply.Pending && reply.ResponseID != "" && !reply.Failed() {
		w.t.leave(&c.flight, w.req.Marks, true)
		w.t.background.Add(reply.ResponseID, c)
		return
	}
	w.t.endTurn(c, w.outcome(c, reply, gap, err), at)
}

// outcome is the call's step with its reply filled in.
func (x *exchange) outcome(c *turn, reply *wire.Reply, gap step.Capture, err error) *step.Step {
	s := c.step
	s.ResponseModel, s.ResponseID, s.FinishReason, s.Usage = reply.ResponseModel, reply.ResponseID, reply.FinishReason, reply.Usage
	s.Text, s.Reasoning, s.ToolCalls, s.ProviderTools = reply.Text, reply.Reasoning, reply.ToolCalls, reply.ProviderTools
	s.Marks = x.req.Marks
	switch {
	case reply.Failed():
		s.Status, s.ErrorType, s.Error = step.StatusError, reply.ErrorType, reply.Error
	case err != nil && !reply.Complete && gap == "": // SDKs hang up once they have the last event
		failTransport(&s, err)
	case x.status == 0:
		failTransport(&s, cmp.Or(err, io.ErrUnexpectedEOF))
	case reply.Undecodable && gap == "" && x.reply.size == 0 && x.status == http.StatusOK:
		s.Status, s.ErrorType, s.Error = step.StatusError, "invalid_response", "the reply is empty"
	case reply.Undecodable:
		gap = cmp.Or(gap, step.CaptureUndecodable)
	}
	if s.Streamed && x.firstChunk.After(s.Start) && x.status < http.StatusBadRequest {
		s.FirstChunkSeconds = x.firstChunk.Sub(s.Start).Seconds()
	}
	x.t.noteGap(&s, gap)
	return &s
}

// socketExchange follows model calls over a WebSocket, where each message from the client starts one.
type socketExchange struct {
	unconcerned
	*exchange
	socket wire.Socket
	lanes  map[string][]*turn
}

func (w *socketExchange) message(fromClient bool, payload []byte, at time.Time) {
	if fromClient {
		if split, isCall := w.socket.Request(payload); isCall {
			req := *w.req
			req.Start, split.Stream = at, true
			w.lanes[split.Lane] = append(w.lanes[split.Lane], w.startTurn(split, &req))
		}
		return
	}
	lane, reply := w.socket.Event(payload)
	queue := w.lanes[lane]
	if len(queue) == 0 {
		return
	}
	c := queue[0]
	if c.firstEvent.IsZero() {
		c.firstEvent = at
	}
	if reply != nil {
		if w.lanes[lane] = queue[1:]; len(queue) == 1 {
			delete(w.lanes, lane)
		}
		w.finish(c, reply, nil, at)
	}
}

func (w *socketExchange) finish(c *turn, reply *wire.Reply, err error, at time.Time) {
	w.firstChunk = c.firstEvent
	w.t.endTurn(c, w.outcome(c, reply, w.gap, err), at)
	w.gap = ""
}

func (w *socketExchange) end(err error, at time.Time) {
	for lane, queue := range w.lanes {
		reply := w.socket.Unfinished(lane)
		for _, c := range queue {
			w.finish(c, &reply, cmp.Or(err, io.ErrUnexpectedEOF), at)
			reply = wire.Reply{}
		}
	}
}
