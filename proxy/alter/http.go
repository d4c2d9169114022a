// Package alter holds what interceptors share: looking into a request,
// changing it, and answering in the upstream's place.
package alter

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// MaxBody is the most of a body that is held in order to be read or changed.
const MaxBody = 32 << 20

// RoundTrip is a function as an [http.RoundTripper].
type RoundTrip func(*http.Request) (*http.Response, error)

// RoundTrip calls f.
func (f RoundTrip) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// heldBody lets each interceptor look at a request's body without reading it again.
type heldBody struct {
	io.Reader
	io.Closer
	whole []byte
}

// Peek gives a request's body and leaves it to be read. It gives nil for one that is too long.
func Peek(req *http.Request) []byte {
	if held, ok := req.Body.(*heldBody); ok {
		return held.whole
	}
	if req.Body == nil || req.Body == http.NoBody {
		return nil
	}
	start, err := io.ReadAll(io.LimitReader(req.Body, MaxBody+1))
	held := &heldBody{Reader: bytes.NewReader(start), Closer: req.Body, whole: start}
	if err != nil || len(start) > MaxBody {
		held.Reader, held.whole = io.MultiReader(held.Reader, req.Body), nil
	}
	req.Body = held
	return held.whole
}

// ReplaceBody changes a body that was peeked at.
func ReplaceBody(req *http.Request, body []byte) {
	req.Body = &heldBody{Reader: bytes.NewReader(body), Closer: req.Body, whole: body}
	req.ContentLength, req.TransferEncoding, req.GetBody = int64(len(body)), nil, nil
	req.Header.Set("Content-Length", strconv.Itoa(len(body)))
}

// Reply answers a request in the upstream's place. It reads the request to its
// end as the upstream would have, which is how observers come to see it.
func Reply(req *http.Request, status int, body []byte) *http.Response {
	if req.Body != nil && req.Method != http.MethodConnect {
		_, _ = io.Copy(io.Discard, req.Body)
		_ = req.Body.Close()
	}
	resp := &http.Response{
		Status: fmt.Sprintf("%d %s", status, http.StatusText(status)), StatusCode: status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Request: req,
		Header: http.Header{"Content-Type": {"text/plain; charset=utf-8"}},
	}
	if json.Valid(body) {
		resp.Header.Set("Content-Type", "application/json")
	}
	SetBody(resp, body)
	return resp
}

// SetBody gives a response another body.
func SetBody(resp *http.Response, body []byte) {
	resp.Body, resp.ContentLength, resp.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	resp.Header.Set("Content-Length", strconv.Itoa(len(body)))
}

type object = map[string]any

// ErrorBody has the fields that the SDKs of OpenAI, Anthropic, Gemini and Bedrock each look for.
func ErrorBody(status int, message string) []byte {
	kind := strings.ReplaceAll(strings.ToLower(http.StatusText(status)), " ", "_")
	return encode(object{"type": "error", "message": message, "error": object{"type": kind, "code": status, "message": message}})
}

func encode(value object) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data
	return bytes.TrimSpace(text.Bytes())
}
