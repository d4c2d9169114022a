package tape

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/aws/smithy-go/eventstream"
	"github.com/tidwall/sjson"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/redact"
)

// Redact takes the secrets out of a decompressed body in any framing, and leaves the framing valid.
func Redact(r *redact.Redactor, body []byte) []byte {
	if len(body) == 0 {
		return nil
	}
	if clean, ok := redactAWSFrames(r, body); ok {
		return clean
	}
	r.LearnBody(body)
	spans := eventsIn(body)
	events := make([][]byte, len(spans))
	for i, at := range spans {
		events[i] = body[at.start:at.end]
	}
	redactEvents(r, events)
	var clean []byte
	copied := 0
	for i, at := range spans {
		clean = append(append(clean, r.String(string(body[copied:at.start]))...), events[i]...)
		copied = at.end
	}
	return append(clean, r.String(string(body[copied:]))...)
}

// redactPart has a stretch of a JSON document read as JSON, wherever between two values it starts.
func redactPart[Text ~string | ~[]byte](r *redact.Redactor, part Text) []byte {
	return []byte(strings.TrimPrefix(r.String("["+string(part)), "["))
}

// eventsIn finds the JSON objects of a stream: server-sent events, JSON lines or one array.
func eventsIn(body []byte) (events []span) {
	if document := rawjson.Parse(body); document.IsArray() && document.First().IsObject() {
		for item := range document.Items() {
			events = append(events, spanOf(body, item))
		}
		return events
	} else if json.Valid(document) {
		return nil
	}
	start := 0
	for line := range bytes.Lines(body) {
		if event := rawjson.Parse(bytes.TrimPrefix(line, []byte("data:"))); event.IsObject() && event[len(event)-1] == '}' {
			at := spanOf(line, event)
			events = append(events, span{start + at.start, start + at.end})
		}
		start += len(line)
	}
	return events
}

// RewriteEvents edits a JSON document, or each event of a stream of text.
func RewriteEvents(body []byte, edit func(event []byte) []byte) []byte {
	if json.Valid(body) {
		return edit(body)
	}
	var changes []change
	for _, at := range eventsIn(body) {
		changes = append(changes, change{at, edit(body[at.start:at.end:at.end])})
	}
	return apply(body, changes)
}

func redactMessages(r *redact.Redactor, messages []Message) {
	events := make([][]byte, len(messages))
	for i, message := range messages {
		events[i] = message.Data
		r.LearnBody(message.Data)
	}
	redactEvents(r, events)
	for i, event := range events {
		messages[i].Data = event
	}
}

// redactAWSFrames writes the frames anew, since each has a length and checksums. A last frame that is cut is dropped.
func redactAWSFrames(r *redact.Redactor, body []byte) (clean []byte, ok bool) {
	if body[0] != 0 {
		return nil, false
	}
	var frames []eventstream.Message
	var events [][]byte
	wrapped := map[int]bool{}
	for rest, decoder := bytes.NewReader(body), eventstream.NewDecoder(); rest.Len() > 0; {
		frame, err := decoder.Decode(rest, nil)
		if err != nil {
			break
		}
		event := frame.Payload
		if inner, err := base64.StdEncoding.DecodeString(rawjson.Parse(event).Get("bytes").String()); err == nil && len(inner) > 0 {
			event, wrapped[len(frames)] = inner, true
		}
		frames, events = append(frames, frame), append(events, event)
	}
	redactEvents(r, events)
	var out bytes.Buffer
	encoder := eventstream.NewEncoder()
	for i, frame := range frames {
		if wrapped[i] {
			frame.Payload, _ = sjson.SetBytes(frame.Payload, "bytes", base64.StdEncoding.EncodeToString(events[i])) // the key was just read
		} else {
			frame.Payload = events[i]
		}
		for j, header := range frame.Headers {
			if text, isText := header.Value.(eventstream.StringValue); isText {
				frame.Headers[j].Value = eventstream.StringValue(r.String(string(text)))
			}
		}
		_ = encoder.Encode(&out, frame) // it was decoded, and a buffer takes all
	}
	return out.Bytes(), len(frames) > 0
}
