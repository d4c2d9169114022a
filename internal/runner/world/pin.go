package world

import (
	"net/http"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/traffic"
)

// Pin sets temperature 0 and a seed on each model call whose API takes them.
type Pin struct {
	Seed int64
	// Skipped is told of a call that had to be left as it was.
	Skipped func()
}

// Intercept implements [traffic.Interceptor].
func (p Pin) Intercept(req *http.Request, _ *traffic.Request, next http.RoundTripper) http.RoundTripper {
	switch call, ok := alter.ModelCallOf(req); {
	case ok && call.Editable != nil:
		alter.ReplaceBody(req, call.Endpoint.PinSampling(call.Editable, new(0.0), &p.Seed))
	case ok:
		p.Skipped()
	}
	return next
}
