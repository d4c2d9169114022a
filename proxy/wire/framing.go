package wire

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"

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
	}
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

func (r *replyBuilder) readAWSFrames(body []byte) {
	decoder, frames := eventstream.NewDecoder(), bytes.NewReader(body)
	var payload, unwrapped []byte
	for frames.Len() > 0 {
		frame, err := decoder.Decode(frames, payload[:0])
		if err != nil {
			return
		}
		payload = frame.Payload
		event := rawjson.Parse(payload)
		switch name := awsHeader(frame, ":event-type"); {
		case awsHeader(frame, ":message-type") == "error":
			r.failWith(awsHeader(frame, ":error-code"), awsHeader(frame, ":error-message"))
		case name == "":
			r.failWith(awsHeader(frame, ":exception-type"), errorMessage(event))
		case name == "chunk":
			if unwrapped, err = base64.StdEncoding.AppendDecode(unwrapped[:0], []byte(event.Get("bytes").String())); err == nil {
				r.format.event(r, nil, rawjson.Parse(unwrapped))
			}
		default:
			r.format.event(r, []byte(name), event)
		}
	}
}

func awsHeader(frame eventstream.Message, name string) string {
	text, _ := frame.Headers.Get(name).(eventstream.StringValue)
	return rawjson.Clean(string(text))
}
