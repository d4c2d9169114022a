package rawjson_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
)

func TestLookups(t *testing.T) {
	doc := rawjson.Parse([]byte("\ufeff " + `{"a": {"b": [3.0, "x"]}, "gone": null, "n": "7"}`))
	three, ok := doc.Get("a", "b").First().Int()
	assert.True(t, ok)
	assert.EqualValues(t, 3, three)
	assert.True(t, doc.Any("gone", "n").Is("7"))
	assert.False(t, doc.Get("a", "b", "c").Exists())
	assert.Equal(t, 6, doc.Offset(doc.Get("a")))
	_, ok = rawjson.Value("1e99").Int()
	assert.False(t, ok)
}

// FuzzAgainstEncodingJSON holds the walker to the standard library on valid input, and to not panicking on the rest.
func FuzzAgainstEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,{"b":"}\"\\"}], "c" : null}`, `["a long string with a quote \" after sixteen bytes\\", -1e3, true]`,
		`"\ud83d\ude00 \ud83d \u00e9\n\/"`, `{"a":"\`, `[}`, `{"`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v := rawjson.Parse(data)
		require.True(t, utf8.ValidString(v.String()))
		items, fields := []json.RawMessage{}, map[string]json.RawMessage{}
		for item := range v.Items() {
			items = append(items, json.RawMessage(item))
		}
		for key, field := range v.Fields() {
			fields[rawjson.Unescape(key)] = json.RawMessage(field)
		}
		if !json.Valid(data) || !utf8.Valid(data) {
			return
		}
		switch {
		case v.IsArray():
			requireDecodesTo(t, data, items)
		case v.IsObject():
			requireDecodesTo(t, data, fields)
		case v.IsString():
			requireDecodesTo(t, data, v.String())
		}
	})
}

func requireDecodesTo[T any](t *testing.T, data []byte, got T) {
	t.Helper()
	var want T
	require.NoError(t, json.Unmarshal(data, &want))
	require.Equal(t, want, got)
}
