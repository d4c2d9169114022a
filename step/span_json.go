package step

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel/attribute"
)

// jsonWriter builds the JSON attributes that every model call has, where
// reflection would cost as much as relaying the call. It skips empty members.
type jsonWriter struct{ buf []byte }

func (w *jsonWriter) separate() {
	if n := len(w.buf); n > 0 && w.buf[n-1] != '[' && w.buf[n-1] != '{' && w.buf[n-1] != ':' {
		w.buf = append(w.buf, ',')
	}
}

func (w *jsonWriter) open(bracket byte) {
	w.separate()
	w.buf = append(w.buf, bracket)
}

func (w *jsonWriter) close(bracket byte) {
	w.buf = append(w.buf, bracket)
}

// key makes room for a value of about the given size too.
func (w *jsonWriter) key(name string, size int) {
	w.buf = slices.Grow(w.buf, size+size/8+128)
	w.separate()
	w.buf = append(append(append(w.buf, '"'), name...), '"', ':')
}

func (w *jsonWriter) text(name, value string) {
	if value != "" {
		w.key(name, len(value))
		w.buf = gjson.AppendJSONString(w.buf, value)
	}
}

func (w *jsonWriter) raw(name string, value json.RawMessage) {
	if len(value) > 0 {
		w.key(name, len(value))
		w.buf = append(w.buf, value...)
	}
}

func (w *jsonWriter) flag(name string, value bool) {
	if value {
		w.raw(name, json.RawMessage("true"))
	}
}

func (w *jsonWriter) value() attribute.Value {
	return attribute.StringValue(string(w.buf))
}
