package stitch

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// plainExchange follows a request that a tool makes. Its bodies are never kept.
type plainExchange struct {
	unconcerned
	*exchange
	maker plainCall
}

func (x *exchange) watchPlain() watcher {
	maker := x.t.beginPlain(x.req)
	if maker.run == nil {
		return unconcerned{}
	}
	return &plainExchange{exchange: x, maker: maker}
}

func (w *plainExchange) end(_ error, at time.Time) {
	w.t.endPlain(w.maker, w.httpCall(at))
}

func (x *exchange) httpCall(end time.Time) step.HTTPCall {
	return step.HTTPCall{
		Method: x.req.Method, URL: x.t.opts.Redactor.URL(x.req.URL), Status: x.status,
		Start: x.req.Start, End: end, Refused: x.req.Refused,
	}
}

func (t *Tracer) routeFor(req *traffic.Request) *Route {
	for i := range t.opts.Routes {
		if _, ok := t.opts.Routes[i].match(req.Method, req.URL); ok {
			return &t.opts.Routes[i]
		}
	}
	return nil
}

// routeExchange follows a request that is a tool call in its own right.
type routeExchange struct {
	unconcerned
	*exchange
	flight flight
}

func (x *exchange) watchRoute(body []byte) watcher {
	w := &routeExchange{exchange: x, flight: x.newFlight(step.KindTool, x.req.Start)}
	s := &w.flight.step
	s.Via = step.ViaHTTP
	var defined []step.ToolDefinition
	if call := x.req.Call; call != nil {
		s.Name, s.Arguments = call.Name, step.Arguments(string(call.Arguments))
	} else {
		s.Name, s.Arguments = x.route.Tool, x.routeArguments(body)
		if x.route.Effect != "" {
			defined = []step.ToolDefinition{{Name: x.route.Tool, Effect: x.route.Effect}}
		}
	}
	x.t.beginTool(x.req, &w.flight, x.sessionKey(&url.URL{}, ""), nil, defined)
	return w
}

// routeArguments gathers the path's named segments, the query, and a JSON or form body.
func (x *exchange) routeArguments(body []byte) json.RawMessage {
	segments, _ := x.route.match(x.req.Method, x.req.URL)
	sources := []url.Values{x.req.URL.Query(), segments}
	arguments := map[string]any{}
	switch {
	case json.Valid(body) && gjson.ParseBytes(body).IsObject():
		for name, value := range gjson.ParseBytes(body).ForEach {
			arguments[name.Str] = json.RawMessage(value.Raw)
		}
	case json.Valid(body):
		arguments["body"] = json.RawMessage(body)
	case strings.Contains(x.req.Header.Get("Content-Type"), "urlencoded"):
		form, _ := url.ParseQuery(string(body)) // what parses is kept
		sources = append(sources, form)
	}
	for _, source := range sources {
		for name, values := range source {
			if arguments[name] = values; len(values) == 1 {
				arguments[name] = values[0]
			}
		}
	}
	encoded, _ := json.Marshal(arguments) // only text and valid JSON went in
	return encoded
}

func (w *routeExchange) chunk(chunk []byte, _ time.Time) {
	w.reply.write(chunk, 0)
}

func (w *routeExchange) end(err error, at time.Time) {
	s := w.flight.step
	body, gap := w.reply.content(w.header)
	w.t.noteGap(&s, cmp.Or(w.gap, gap))
	if s.Result = strings.ToValidUTF8(string(body), ""); gap == "" && !utf8.Valid(body) {
		s.Result = "[" + strconv.Itoa(len(body)) + " bytes that are not text]"
	}
	s.Marks, s.HTTPCalls = w.req.Marks, []step.HTTPCall{w.httpCall(at)}
	switch {
	case w.status >= http.StatusBadRequest:
		s.Status, s.ErrorType, s.FailedBy = step.StatusError, strconv.Itoa(w.status), step.FailedByHTTP
	case err != nil:
		failTransport(&s, err)
		s.FailedBy = step.FailedByHTTP
	}
	w.t.endCall(&w.flight, &s, at)
}
