package jsonl_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/internal/jsonl"
)

// read gives LINE:ID for each object, and LINE! for each error.
func read(text string) string {
	var got []string
	for value, err := range jsonl.Read(strings.NewReader(text)) {
		if err != nil {
			got = append(got, fmt.Sprintf("%d!", value.Line))
			continue
		}
		for item := range value.Items() {
			got = append(got, fmt.Sprintf("%d:%s", item.Line, gjson.GetBytes(item.JSON, "id")))
		}
	}
	return strings.Join(got, " ")
}

var layouts = map[string]struct{ text, want string }{
	"empty":                     {" \r\n", ""},
	"lines":                     {"\ufeff{\"id\":1}\r\n\r\n {\"id\":2}", "1:1 3:2"},
	"a cut first line":          {"{\"id\": [\n{\"id\":2}\n{\"id\":3}\n", "1! 2:2 3:3"},
	"a cut line, then the last": {"{\"id\": [\n{\"id\":2}\n", "1! 2:2"},
	"no indentation":            {"{\"id\":1, \"a\": [\n{}\n]}", "1:1"},
	"a log's line":              {"[INFO] started\n{\"id\":2}\noops\n{\"id\":4}", "1! 2:2 3! 4:4"},
	"zeros after a crash":       {"\x00\x00\n{\"id\":2}", "1! 2:2"},
	"pretty objects":            {"\n{\r\n  \"id\": 1\r\n}\r\n{\n  \"id\": 2\n}", "2:1 5:2"},
	"wrapped by hand":           {"{\"a\": [\n  1],\n \"id\": 1}", "1:1"},
	"an array on a line":        {`[{"id":1}, {"id":2}]`, "1:1 1:2"},
	"a pretty array":            {"[\n  {\n    \"id\": 1\n  },\n  {\"id\": 2}\n]\n", "2:1 5:2"},
	"an element a line":         {"[{\"id\":1},\n{\"id\":2}]", "1:1 2:2"},
	"a broken pretty object":    {"{\n  \"id\": 1,\n}\n{\n  \"id\": 2\n}", "3! 4:2"},
	"a broken array":            {"[\n{\"id\":1},\n{\"id\":2}\n{\"id\":3}\n]", "4!"},
	"a cut array":               {"[\n{\"id\":1},\n{\"id\n", "3!"},
	"a binary file":             {"\x1f\x8b\x08\x00\n\x01\n\x02", "1!"},
	"deep nesting":              {strings.Repeat("[", 100_000), "1!"},
}

func TestRead(t *testing.T) {
	for name, c := range layouts {
		assert.Equal(t, c.want, read(c.text), name)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range layouts {
		f.Add(c.text[:min(len(c.text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for value, err := range jsonl.Read(strings.NewReader(text)) {
			assert.LessOrEqual(t, value.Line, strings.Count(text, "\n")+1)
			if err != nil {
				continue
			}
			for item := range value.Items() {
				assert.True(t, json.Valid(item.JSON), "%q", item.JSON)
			}
		}
	})
}
