// Package judgetest serves scripted judges and embedders on loopback.
package judgetest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// Request is a call as the scripted model saw it.
type Request struct {
	*http.Request
	Body                gjson.Result
	Model, System, User string
	// Data is the delimited record, and Question all that follows it.
	Data     gjson.Result
	Question string
}

// Evidence is what the question is about.
func (r Request) Evidence() string { return r.Data.Get("evidence").Str }

// Script returns the text of a reply. With a status other than 0, that is an error's message.
type Script func(Request) (text string, status int)

// Verdict is a well-formed reply.
func Verdict(choice string) (string, int) {
	text, _ := json.Marshal(map[string]string{"reasoning": "The script says " + choice + ".", "verdict": choice})
	return string(text), 0
}

// Always gives one verdict to every question.
func Always(choice string) Script {
	return func(Request) (string, int) { return Verdict(choice) }
}

// Server speaks OpenAI's chat and embeddings APIs, and Anthropic's.
type Server struct {
	// URL is the base URL.
	URL string
	// Embed gives a text's vector.
	Embed func(text string) []float64

	mu       sync.Mutex
	script   Script
	requests []Request
}

// Start serves until the test ends.
func Start(tb testing.TB, script Script) *Server {
	s := &Server{script: script}
	server := httptest.NewServer(s)
	tb.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Follow changes the script.
func (s *Server) Follow(script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Requests lists the calls so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

type object = map[string]any

func (s *Server) ServeHTTP(w http.ResponseWriter, raw *http.Request) {
	r := read(raw)
	s.mu.Lock()
	s.requests = append(s.requests, r)
	script := s.script
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	if r.URL.Path == "/v1/embeddings" {
		var data []object
		for i, text := range r.Body.Get("input").Array() {
			data = append(data, object{"index": i, "embedding": s.Embed(text.Str)})
		}
		_ = json.NewEncoder(w).Encode(object{"data": data, "usage": object{"prompt_tokens": len(data)}})
		return
	}
	text, status := script(r)
	reply := object{"choices": []object{{"message": object{"content": text}}}, "usage": object{"prompt_tokens": 1000, "completion_tokens": 100}}
	if status != 0 {
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(status)
		reply = object{"error": object{"message": text}}
	} else if r.URL.Path == "/v1/messages" {
		reply = object{"content": []object{{"type": "text", "text": text}}, "usage": object{"input_tokens": 1000, "output_tokens": 100}}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func read(raw *http.Request) Request {
	body, _ := io.ReadAll(raw.Body)
	r := Request{Request: raw, Body: gjson.ParseBytes(body)}
	r.Model, r.System, r.User = r.Body.Get("model").Str, r.Body.Get("messages.0.content").Str, r.Body.Get("messages.1.content").Str
	if r.Body.Get("system").Exists() {
		r.System, r.User = r.Body.Get("system.0.text").Str, r.Body.Get("messages.0.content.0.text").Str
	}
	if lines := strings.SplitN(r.User, "\n", 4); len(lines) == 4 {
		r.Data, r.Question = gjson.Parse(lines[1]), lines[3]
	}
	return r
}
