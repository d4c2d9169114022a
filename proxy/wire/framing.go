package wire

import (
	"bytes"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
)

// readFrames tells the framing by the first byte, since gateways mislabel streams.
func (r *replyBuilder) readFrames(contentType string, body []byte) {
	switch text := rawjson.Parse(body); {
	case len(text) == 0:
	case body[0] == 0:
		r.Streamed = true
		r.readAWSFrames(body)
	case text.IsArray():
		r.Streamed = true
		r.readValues(text[1:])
	case text.IsObject():
		events, closed := r.readValues(text)
		r.Streamed = events > 1 || strings.Contains(contentType, "ndjson")
		if !r.Streamed && !r.format.streamsByDefault {
			r.Complete = closed
		}
	default:
		splitSSE(body, r.readSSEEvent)
		if !r.Complete {
			r.fail(trailingError(text))
		}
	}
}

// trailingError finds the bare JSON error with which Google ends a failed stream of events.
func trailingError(stream []byte) value {
	const longest = 4096
	_, object, found := bytes.Cut(stream[max(0, len(stream)-longest):], []byte("\n{"))
	if !found {
		return nil
	}
	return value(stream[len(stream)-len(object)-1:]).Get("error")
}

// readValues reads one JSON document, JSON lines or the inside of an array.
func (r *replyBuilder) readValues(data []byte) (events int, closed bool) {
	for ; len(data) > 0; events++ {
		var event value
		// What there is of a cut event is read too, since it may be a whole reply's start.
		if event, data, closed = rawjson.Next(data); !event.IsObject() {
			return events, events > 0
		}
		complete := r.Complete
		r.format.event(r, nil, event)
		if !closed {
			r.Complete = complete
		}
	}
	return events, closed
}

func (r *replyBuilder) readSSEEvent(name, data []byte) {
	r.Streamed = true
	switch event := rawjson.Parse(data); {
	case string(event) == "[DONE]":
		r.Complete = true
	case event.IsObject():
		r.format.event(r, name, event)
	}
	if string(name) == "error" && !r.Failed() {
		r.fail(rawjson.Parse(data))
	}
}
