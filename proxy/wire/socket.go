package wire

import "github.com/wirescore/wirescore/proxy/internal/rawjson"

// maxLanes bounds the replies that one socket can have under way.
const maxLanes = 256

// Socket follows the Responses API over one WebSocket. Calls on one lane are
// answered in order, and lanes interleave. The zero value is ready.
type Socket struct {
	lanes map[string]*replyBuilder
}

// Request splits a client's message, and reports whether it starts a call.
func (*Socket) Request(payload []byte) (Request, bool) {
	if !rawjson.Parse(payload).Get("type").Is("response.create") {
		return Request{}, false
	}
	// The type alone makes it a call, even if its body says little.
	req, _ := newEndpoint(&openAIResponses, "").Request(payload)
	req.Stream = true
	return req, true
}

// Event reads a server's message. It returns the lane, and the reply if the message ends one.
func (s *Socket) Event(payload []byte) (lane string, done *Reply) {
	event := rawjson.Parse(payload)
	lane = event.Get("stream_id").String()
	r := s.lanes[lane]
	if r == nil {
		r = newSocketReply()
	}
	responsesEvent(r, nil, event)
	if r.Complete {
		delete(s.lanes, lane)
		return lane, new(r.reply())
	}
	if r.known && len(s.lanes) < maxLanes && len(r.text)+len(r.reasoning) < maxEvent {
		if s.lanes == nil {
			s.lanes = map[string]*replyBuilder{}
		}
		s.lanes[lane] = r
	}
	return lane, nil
}

// Unfinished returns what arrived on a lane before the socket closed.
func (s *Socket) Unfinished(lane string) Reply {
	r := s.lanes[lane]
	if r == nil {
		r = newSocketReply()
	}
	delete(s.lanes, lane)
	r.known, r.Pending = true, false
	return r.reply()
}

func newSocketReply() *replyBuilder {
	r := &replyBuilder{format: &openAIResponses}
	r.Operation, r.Streamed = openAIResponses.operation, true
	return r
}
