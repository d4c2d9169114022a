package step

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth bounds the nesting that is rewritten, which keeps the cost linear.
const maxDepth = 16

// CanonicalArguments rewrites JSON so that equal values are equal bytes: keys
// sorted, no spacing, one spelling for each string and number. Nothing is masked.
func CanonicalArguments(arguments []byte) []byte {
	return appendCanonical(make([]byte, 0, len(arguments)), parseArguments(arguments), 0, nil)
}

// AppendMaskedArguments appends canonical arguments to dst, without those that
// change from call to call yet ask for nothing else: nonces, trace ids and the
// model's commentary. Ids and times stay, since they name what a call is about.
func AppendMaskedArguments(dst, arguments []byte) []byte {
	return appendCanonical(dst, parseArguments(arguments), 0, isIncidental)
}

func parseArguments(arguments []byte) gjson.Result {
	value := gjson.ParseBytes(arguments)
	if value.Type == gjson.Null {
		return gjson.Parse("{}")
	}
	return value
}

func isIncidental(key string) bool {
	switch foldKey(key) {
	case "nonce", "idempotencykey", "traceparent", "cachebuster", "attempt", "thought", "thoughts", "reasoning", "explanation", "taskprogress":
		return true
	}
	return false
}

type member struct {
	key   string
	value gjson.Result
}

func appendCanonical(dst []byte, value gjson.Result, depth int, drop func(string) bool) []byte {
	switch {
	case value.Type == gjson.String:
		return gjson.AppendJSONString(dst, value.Str)
	case value.Type == gjson.Number:
		return append(dst, canonicalNumber(value.Raw)...)
	case value.Type != gjson.JSON || depth > maxDepth:
		return append(dst, value.Raw...)
	}
	members := make([]member, 0, 8)
	value.ForEach(func(key, item gjson.Result) bool {
		members = append(members, member{key.Str, item})
		return true
	})
	isObject, brackets := value.IsObject(), "[]"
	if isObject {
		brackets = "{}"
		// Where commentary is all that a tool takes, it is the call.
		if drop != nil && slices.ContainsFunc(members, func(m member) bool { return !drop(m.key) }) {
			members = slices.DeleteFunc(members, func(m member) bool { return drop(m.key) })
		}
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	}
	dst = append(dst, brackets[0])
	for i, m := range members {
		if i > 0 {
			dst = append(dst, ',')
		}
		if isObject {
			dst = append(gjson.AppendJSONString(dst, m.key), ':')
		}
		dst = appendCanonical(dst, m.value, depth+1, nil)
	}
	return append(dst, brackets[1])
}

// canonicalNumber works on the text, since a float would merge long ids.
func canonicalNumber(number string) string {
	if strings.Contains(number, ".") && !strings.ContainsAny(number, "eE") {
		return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	return number
}

// Fingerprint sets the call's fingerprints from its masked arguments and result.
// They are keyed, so that whoever receives them cannot test guesses at the content.
func (t *Tool) Fingerprint(key []byte) {
	mac := hmac.New(sha256.New, key)
	sum := func(content []byte) string {
		mac.Reset()
		mac.Write(content)
		return hex.EncodeToString(mac.Sum(nil)[:8])
	}
	buffer := AppendMaskedArguments(make([]byte, 0, max(len(t.Arguments), len(t.Result))), t.Arguments)
	t.Fingerprints.Arguments = sum(buffer)
	t.Fingerprints.Result = sum(AppendMasked(buffer[:0], t.Result))
	t.Fingerprints.Pending = LooksPending(t.Result)
}
