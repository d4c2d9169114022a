package world

import (
	"net/http"
	"strings"

	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
)

// modelCall is a request that asks a model for something.
type modelCall struct {
	wire.Endpoint
	model string
	// editable is the body if it may be changed, which a signed or compressed one may not.
	editable []byte
}

// modelCallOf goes by the body as well as the path, since a mail service can have a /v1/messages too.
func modelCallOf(req *http.Request) (modelCall, bool) {
	endpoint, ok := wire.Recognise(req.Method, req.URL)
	if !ok || endpoint.Fetch != "" || endpoint.Socket {
		return modelCall{}, false
	}
	sent := peek(req)
	encoding := req.Header.Get("Content-Encoding")
	body, _ := wire.Decompress(encoding, sent, maxBody) // the start of a body is enough to know it by
	request, _ := endpoint.Request(body)
	call := modelCall{Endpoint: endpoint, model: request.Model}
	if encoding == "" && !isSigned(req) {
		call.editable = sent
	}
	isChat := strings.HasSuffix(strings.TrimRight(req.URL.Path, "/"), "/chat/completions")
	return call, call.model != "" || isChat && (len(request.Messages) > 0 || req.ContentLength > maxBody)
}

// isSigned knows the signatures that cover a request's body.
func isSigned(req *http.Request) bool {
	scheme, _, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	return strings.Contains(strings.ToUpper(scheme), "HMAC") || strings.HasPrefix(scheme, "AWS4-") || scheme == "Signature" ||
		req.Header.Get("Signature") != "" || req.Header.Get("Content-Digest") != "" || req.URL.Query().Has("X-Amz-Signature")
}

// Pin sets temperature 0 and a seed on each model call whose API takes them.
type Pin struct {
	Seed int64
	// Skipped is told of a call that had to be left as it was.
	Skipped func()
}

// Intercept implements [traffic.Interceptor].
func (p Pin) Intercept(req *http.Request, _ *traffic.Request, next http.RoundTripper) http.RoundTripper {
	switch call, ok := modelCallOf(req); {
	case ok && call.editable != nil:
		replaceBody(req, call.PinSampling(call.editable, new(0.0), &p.Seed))
	case ok:
		p.Skipped()
	}
	return next
}
