// Package scripted is a model server that plays a fixed script in each provider's format.
package scripted

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Every reply reports this usage.
const (
	InputTokens  = 120
	OutputTokens = 15
)

// Turn is the reply to one request.
type Turn struct {
	// RateLimited answers with the provider's 429 error.
	RateLimited bool
	// ThreadLost answers that Anthropic no longer has the history that the request continues.
	ThreadLost bool
	Text       string
	Calls      []Call
}

// Call asks for a tool. A framework may offer it under another name, which the model then uses.
type Call struct {
	Tool string
	// Arguments is a JSON object.
	Arguments string

	id string
}

// Model answers each request with the next turn of its script.
type Model struct {
	mu       sync.Mutex
	choose   func(serial int, request gjson.Result) (Turn, error)
	requests []string
}

// NewModel returns a model at the start of its script.
func NewModel(script []Turn) *Model {
	return &Model{choose: func(serial int, _ gjson.Result) (Turn, error) {
		if serial > len(script) {
			return Turn{}, fmt.Errorf("the script has no turn %d", serial)
		}
		return script[serial-1], nil
	}}
}

// NewReactive returns a model that picks each turn from the request alone, and
// so can hold many conversations at once. An error is answered with a 400.
func NewReactive(choose func(request gjson.Result) (Turn, error)) *Model {
	return &Model{choose: func(_ int, request gjson.Result) (Turn, error) { return choose(request) }}
}

// Requests returns the bodies of the requests so far.
func (m *Model) Requests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

type object = map[string]any

// reply is a turn, ready to be written in one format.
type reply struct {
	Turn
	serial  int
	request gjson.Result
}

func (m *Model) next(body []byte) (reply, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, string(body))
	r := reply{serial: len(m.requests), request: gjson.ParseBytes(body)}
	var err error
	if r.Turn, err = m.choose(r.serial, r.request); err != nil {
		return r, err
	}
	r.Calls = slices.Clone(r.Calls)
	for i, call := range r.Calls {
		r.Calls[i].Tool = offeredName(r.request, call)
		r.Calls[i].id = fmt.Sprintf("call_%012d_%d", r.serial, i)
	}
	return r, nil
}

// offeredName knows a tool by the end of its name, or else by its first parameter.
func offeredName(request gjson.Result, call Call) string {
	tools := request.Get("[tools,tools.#.function].@flatten").Array()
	for _, tool := range tools {
		if name := tool.Get("name").Str; strings.HasSuffix(name, call.Tool) {
			return name
		}
	}
	for _, tool := range tools {
		if tool.Get("parameters.properties." + gjson.Get(call.Arguments, "@keys.0").Str).Exists() {
			return tool.Get("name").Str
		}
	}
	return call.Tool
}

// format is how one provider's API answers.
type format struct {
	rateLimit object
	whole     func(reply) object
	stream    func(http.ResponseWriter, reply)
}

// The formats, by how their paths end.
var formats = map[string]format{
	"/completions":           {openAIRateLimit, chatCompletion, streamChat},
	"/responses":             {openAIRateLimit, response, streamResponse},
	"/messages":              {anthropicRateLimit, anthropicMessage, streamAnthropic},
	":generateContent":       {geminiRateLimit, geminiContent, nil},
	":streamGenerateContent": {geminiRateLimit, nil, streamGemini},
	"/converse":              {bedrockRateLimit, converse, nil},
	"/converse-stream":       {bedrockRateLimit, nil, streamConverse},
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Upgrade") != "" {
		m.serveSocket(w, r)
		return
	}
	api, known := formats[r.URL.Path[strings.LastIndexAny(r.URL.Path, ":/"):]]
	body, err := io.ReadAll(r.Body)
	if !known || err != nil {
		http.NotFound(w, r)
		return
	}
	next, err := m.next(body)
	switch {
	case err != nil:
		writeJSON(w, http.StatusBadRequest, object{"error": object{"message": err.Error()}})
	case next.RateLimited:
		w.Header().Set("Retry-After-Ms", "10")
		w.Header().Set("X-Amzn-Errortype", "ThrottlingException")
		writeJSON(w, http.StatusTooManyRequests, api.rateLimit)
	case next.ThreadLost:
		writeJSON(w, http.StatusNotFound, anthropicThreadLost)
	case api.whole == nil || next.request.Get("stream").Bool():
		api.stream(w, next)
	default:
		writeJSON(w, http.StatusOK, api.whole(next))
	}
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic("scripted: a call's arguments are not JSON: " + err.Error())
	}
	return data
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(body))
}

// writeEvent sends one server-sent event, named after its type if it has one.
func writeEvent(w http.ResponseWriter, event object) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name, typed := event["type"]; typed {
		fmt.Fprintf(w, "event: %s\n", name)
	}
	fmt.Fprintf(w, "data: %s\n\n", encode(event))
	_ = http.NewResponseController(w).Flush()
}

// pieces cuts text as a stream would, without regard to words or JSON tokens.
func pieces(text string) []string {
	var cut []string
	for piece := range slices.Chunk([]rune(text), 7) {
		cut = append(cut, string(piece))
	}
	return cut
}

// stop picks a format's word for why the reply ended.
func (r reply) stop(forTools, otherwise string) string {
	if len(r.Calls) > 0 {
		return forTools
	}
	return otherwise
}
