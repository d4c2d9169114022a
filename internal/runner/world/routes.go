package world

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// Intercept answers requests for the mock MCP server and for the tools' HTTP routes.
func (w *World) Intercept(req *http.Request, seen *traffic.Request, next http.RoundTripper) http.RoundTripper {
	if req.Method == http.MethodConnect {
		return next
	}
	if req.URL.Hostname() == mcpHost {
		return alter.RoundTrip(w.serveMCP)
	}
	for _, r := range w.plan.routes {
		if values, ok := r.match(req); ok {
			call := &step.ToolCall{Name: r.tool.name, Arguments: r.arguments(req, values)}
			seen.Call = call
			return alter.RoundTrip(func(req *http.Request) (*http.Response, error) {
				return w.serveRoute(req, w.Call(call.Name, call.Arguments)), nil
			})
		}
	}
	return next
}

func (w *World) serveMCP(req *http.Request) (*http.Response, error) {
	if req.Body == nil {
		req.Body = http.NoBody
	}
	recorder := httptest.NewRecorder()
	w.mcp().ServeHTTP(recorder, req)
	resp := alter.Reply(req, recorder.Code, recorder.Body.Bytes())
	maps.Copy(resp.Header, recorder.Header())
	return resp, nil
}

func (w *World) serveRoute(req *http.Request, answer Reply) *http.Response {
	body := []byte(answer.Text)
	if answer.Failed() {
		body = alter.ErrorBody(answer.Status, answer.Text)
	} else if answer.Status == http.StatusNoContent {
		body = nil
	}
	resp := alter.Reply(req, answer.Status, body)
	resp.Header.Set("Date", w.plan.now.UTC().Format(http.TimeFormat))
	return resp
}

// route is where a tool is served as plain HTTP, under either scheme.
type route struct {
	method   string
	host     string
	segments []string
	tool     *tool
}

func parseRoute(source string, of *tool) (route, error) {
	method, address, _ := strings.Cut(strings.TrimSpace(source), " ")
	target, err := url.Parse(strings.TrimSpace(address))
	if err != nil || target.Host == "" || target.RawQuery != "" {
		return route{}, fmt.Errorf("%q is not a method and a URL without a query", source)
	}
	return route{strings.ToUpper(method), hostOf(target), segments(target.Path), of}, nil
}

// hostOf drops a port that goes without saying.
func hostOf(target *url.URL) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(target.Host), ":443"), ":80")
}

func segments(path string) []string { return strings.Split(strings.Trim(path, "/"), "/") }

func (r route) variables() int { return strings.Count(strings.Join(r.segments, ""), "{") }

// match gives the values in a request's query and path, if it is for this route.
func (r route) match(req *http.Request) (url.Values, bool) {
	if req.Method != r.method || hostOf(req.URL) != r.host {
		return nil, false
	}
	got, values := segments(req.URL.EscapedPath()), req.URL.Query()
	if len(got) != len(r.segments) {
		return nil, false
	}
	for i, want := range r.segments {
		segment, _ := url.PathUnescape(got[i]) // EscapedPath is always valid
		if name, isVariable := strings.CutPrefix(want, "{"); isVariable {
			values.Set(strings.TrimSuffix(name, "}"), segment)
		} else if segment != want {
			return nil, false
		}
	}
	return values, true
}

// arguments gathers a call's arguments from the body, the query and the path, the last winning.
func (r route) arguments(req *http.Request, values url.Values) []byte {
	args, body := record{}, alter.Peek(req)
	switch {
	case json.Valid(body) && gjson.ParseBytes(body).IsObject():
		args, _ = decode(body).(record)
	case strings.HasPrefix(req.Header.Get("Content-Type"), "application/x-www-form-urlencoded"):
		form, _ := url.ParseQuery(string(body)) // what can be read is used
		maps.Copy(form, values)
		values = form
	case len(body) > 0:
		args["body"] = string(body)
	}
	properties := gjson.GetBytes(r.tool.InputSchema, "properties").Map()
	for name, texts := range values {
		args[name] = typed(texts, properties[name])
	}
	return encode(args)
}

// typed reads the text of a URL as the type that the tool's schema gives it.
func typed(texts []string, schema gjson.Result) any {
	switch kind := cmp.Or(schema.Get("type").Str, "string"); {
	case kind == "array" || len(texts) > 1:
		list := make([]any, len(texts))
		for i := range texts {
			list[i] = typed(texts[i:i+1], schema.Get("items"))
		}
		return list
	case kind == "boolean" && json.Valid([]byte(strings.ToLower(texts[0]))):
		return decode([]byte(strings.ToLower(texts[0])))
	case kind != "string" && json.Valid([]byte(texts[0])):
		return decode([]byte(texts[0]))
	default:
		return texts[0]
	}
}
