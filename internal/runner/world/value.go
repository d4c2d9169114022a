package world

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// record is one entry of a collection, or a call's arguments.
type record = map[string]any

// decode reads JSON with whole numbers as ints, so that long ids keep their digits.
func decode(source []byte) any { return valueOf(gjson.ParseBytes(source)) }

func valueOf(node gjson.Result) any {
	switch {
	case node.IsObject():
		fields := record{}
		for name, item := range node.ForEach {
			fields[name.Str] = valueOf(item)
		}
		return fields
	case node.IsArray():
		list := []any{}
		for _, item := range node.ForEach {
			list = append(list, valueOf(item))
		}
		return list
	case node.Type == gjson.Number:
		if whole, err := strconv.Atoi(node.Raw); err == nil {
			return whole
		}
	}
	return node.Value()
}

// text writes a string as itself, nothing for a missing value, and anything else as JSON.
func text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	default:
		return string(encode(value))
	}
}

// encode writes JSON as a model should read it, with <, > and & left alone.
func encode(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return []byte("null") // only NaN and infinity get here
	}
	return []byte(strings.TrimSuffix(out.String(), "\n"))
}
