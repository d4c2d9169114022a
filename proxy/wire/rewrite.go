package wire

import (
	"github.com/tidwall/sjson"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/step"
)

// resultWriter returns a format's tool result object with a new content and error flag.
type resultWriter func(object []byte, result step.ToolResult) []byte

type resultSource struct {
	object value
	write  resultWriter
}

// RewriteToolResults shows edit each tool result of a request, numbered from 0,
// and replaces the content and error flag of those for which it returns true.
// All other bytes stay as they are, and body itself is not changed.
func (e Endpoint) RewriteToolResults(body []byte, edit func(position int, result step.ToolResult) (step.ToolResult, bool)) []byte {
	req, err := e.Request(body)
	if err != nil {
		return body
	}
	var out []byte
	copied, position := 0, 0
	for _, raw := range req.Messages {
		var m messageBuilder
		e.decodeMessage(&m, raw)
		for i, source := range m.sources {
			if edited, ok := edit(position, m.results[i]); ok {
				start := value(body).Offset(source.object)
				out = append(append(out, body[copied:start]...), source.write(source.object, edited)...)
				copied = start + len(source.object)
			}
			position++
		}
	}
	if out == nil {
		return body
	}
	return append(out, body[copied:]...)
}

// PinSampling returns the request with the given temperature and seed. Each is
// left alone if it is nil or if the API has no such setting.
func (e Endpoint) PinSampling(body []byte, temperature *float64, seed *int64) []byte {
	if _, err := e.Request(body); err != nil || e.format.sampling == nil {
		return body
	}
	temperaturePath, seedPath := e.format.sampling(rawjson.Parse(body))
	if e.Provider == "mistral_ai" {
		// Mistral rejects a request with the usual name.
		seedPath = "random_seed"
	}
	if temperature != nil && temperaturePath != "" {
		body = set(body, temperaturePath, *temperature)
	}
	if seed != nil && seedPath != "" {
		body = set(body, seedPath, *seed)
	}
	return body
}

func samplingAt(temperature, seed string) func(value) (string, string) {
	return func(value) (string, string) { return temperature, seed }
}

// set returns a changed copy of object, or object itself if it cannot take the change.
func set(object []byte, path string, v any) []byte {
	changed, err := sjson.SetBytes(object, path, v)
	if err != nil {
		return object
	}
	return changed
}
