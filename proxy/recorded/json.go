package recorded

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"
)

// checkJSON says why text is not JSON. gjson validates several times faster
// than encoding/json, but recurses without limit and gives no reason.
func checkJSON(text []byte) error {
	const safeDepth = 50_000
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) < safeDepth && gjson.ValidBytes(text) {
		return nil
	}
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	return nil
}
