package scoring

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/scoring/task"
)

// An agent offers the same schemas in every run, and compiling one costs more than scoring a run.
var schemas = sync.OnceValue(func() *lru.Cache[[sha256.Size]byte, *task.Schema] {
	cache, _ := lru.New[[sha256.Size]byte, *task.Schema](1024)
	return cache
})

// firstSchema compiles the first schema that is given. One that does not compile checks nothing.
func firstSchema(sources ...[]byte) *task.Schema {
	for _, source := range sources {
		if len(source) == 0 {
			continue
		}
		key := sha256.Sum256(source)
		schema, ok := schemas().Get(key)
		if !ok {
			schema, _ = task.CompileSchema(source)
			schemas().Add(key, schema)
		}
		return schema
	}
	return nil
}

// brokenResult checks a result against its tool's output schema. MCP's schema
// describes structured content, which a server need not repeat in its text, so
// prose passes, and so does a bare value that the server wrapped as "result".
func brokenResult(c *call) error {
	schema, text := c.tool.output, strings.TrimSpace(c.Result)
	if schema == nil || !c.ok() || c.Capture != "" || strings.Contains(text, "[REDACTED") {
		return nil
	}
	if len(c.Structured) > 0 {
		return schema.Validate(c.Structured)
	}
	declaredByUser := len(c.tool.OutputSchema) > 0
	if !json.Valid([]byte(text)) {
		if declaredByUser && schema.Validate(gjson.AppendJSONString(nil, text)) != nil {
			return errors.New("the result is not JSON")
		}
		return nil
	}
	err := schema.Validate([]byte(text))
	if err == nil || declaredByUser {
		return err
	}
	if !c.Observed || text[0] != '{' {
		return nil
	}
	for _, value := range []string{text, "[" + text + "]", string(gjson.AppendJSONString(nil, text))} {
		if schema.Validate([]byte(`{"result":`+value+"}")) == nil {
			return nil
		}
	}
	return err
}

// invalidArguments checks a call's arguments against its tool's input schema.
func (r *review) invalidArguments(c *call) error {
	if c.tool.input == nil || r.run.ContentOmitted || c.Capture != "" || len(c.Arguments) == 0 || strings.Contains(string(c.Arguments), "[REDACTED") {
		return nil
	}
	return c.tool.input.Validate(c.Arguments)
}
