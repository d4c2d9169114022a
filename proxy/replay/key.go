package replay

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"mime"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/redact"
	"github.com/wirescore/wirescore/step"
)

// request is what counts of a request, already redacted. Headers do not.
type request struct {
	method, url string
	query       map[string]string
	contentType string
	body        []byte
}

// field is one value of a request, such as messages.2.content, as a line "path: value".
type field struct{ path, line string }

type key [sha256.Size]byte

func keyOf(fields []field) (k key) {
	hash := sha256.New()
	for _, f := range fields {
		fmt.Fprintf(hash, "%d %s", len(f.line), f.line)
	}
	hash.Sum(k[:0])
	return k
}

// flattener turns requests into the fields by which they are matched and compared.
type flattener struct {
	masks  []*regexp.Regexp
	places *strings.Replacer
}

func (f flattener) fields(r request) (fields []field) {
	add := func(path, value string) {
		line := path + ": " + redact.Untag(f.places.Replace(value))
		for _, mask := range f.masks {
			line = mask.ReplaceAllLiteralString(line, "…")
		}
		if line != "…" { // A field that is masked whole need not be there at all.
			fields = append(fields, field{path, line})
		}
	}
	add("request", r.method+" "+withoutLocalPort(r.url))
	for _, name := range slices.Sorted(maps.Keys(r.query)) {
		add("query "+name, r.query[name])
	}
	switch body := withoutBoundary(r); {
	case len(body) == 0:
	case json.Valid(body):
		document := rawjson.Parse(step.CanonicalArguments(body))
		isCall := rpcMethod(document) != ""
		flatten("", document, 0, func(path, value string) {
			if !isCall || !isIncidental(path) {
				add(cmp.Or(path, "body"), value)
			}
		})
	case utf8.Valid(body):
		add("body", string(body))
	default:
		add("body", fmt.Sprintf("%d bytes, SHA-256 %x", len(body), sha256.Sum256([]byte(redact.Untag(string(body))))))
	}
	return fields
}

// flatten visits a document's leaves. Strings are quoted but not escaped, so that a mask is written for the text itself.
func flatten(path string, value rawjson.Value, depth int, visit func(path, value string)) {
	const deepest = 32
	prefix, count := path, 0
	if path != "" {
		prefix += "."
	}
	if depth < deepest {
		for name, member := range value.Fields() {
			flatten(prefix+string(name), member, depth+1, visit)
			count++
		}
		for item := range value.Items() {
			flatten(prefix+strconv.Itoa(count), item, depth+1, visit)
			count++
		}
	}
	if value.IsString() {
		visit(path, `"`+value.String()+`"`)
	} else if count == 0 {
		visit(path, string(value))
	}
}

// rpcMethod is empty unless the body is a JSON-RPC request or notification.
func rpcMethod(body rawjson.Value) string {
	if !body.Get("jsonrpc").Exists() {
		return ""
	}
	return body.Get("method").String()
}

// isIncidental knows the parts of a JSON-RPC call that do not bear on its answer.
func isIncidental(path string) bool {
	return path == "id" || strings.HasPrefix(path, "params._meta") || strings.HasPrefix(path, "params.clientInfo") || path == "params"
}

// withoutLocalPort lets a server on this machine have another port each time.
func withoutLocalPort(address string) string {
	target, err := url.Parse(address)
	if err != nil || target.Hostname() != "localhost" && !net.ParseIP(target.Hostname()).IsLoopback() {
		return address
	}
	return strings.Replace(address, target.Host, "localhost", 1)
}

func withoutBoundary(r request) []byte {
	if _, parameters, err := mime.ParseMediaType(r.contentType); err == nil && parameters["boundary"] != "" {
		return []byte(strings.ReplaceAll(string(r.body), parameters["boundary"], "boundary"))
	}
	return r.body
}
