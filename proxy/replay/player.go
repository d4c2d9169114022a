// Package replay answers an agent's requests from a tape, by their content.
// It never asks the upstream.
package replay

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/redact"
	"github.com/wirescore/wirescore/proxy/tape"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

// maxMisses is how many misses are explained. The first is the one that matters.
const maxMisses = 8

// Config is the settings under 'replay'.
type Config struct {
	// Masks are regular expressions (RE2) for text that may differ from the
	// recording. They are matched against each line "path: value" of a request.
	Masks []string `yaml:"masks"`
}

// Compile checks the masks.
func (c Config) Compile() (masks []*regexp.Regexp, err error) {
	for _, source := range c.Masks {
		mask, err := regexp.Compile(source)
		if err != nil {
			return nil, fmt.Errorf("replay mask %q: %w; masks use RE2 syntax", source, err)
		}
		if mask.MatchString("") {
			return nil, fmt.Errorf("replay mask %q matches empty text; make it require a character, with + in place of *", source)
		}
		masks = append(masks, mask)
	}
	return masks, nil
}

// Options are what a player needs besides its tape.
type Options struct {
	Redactor *redact.Redactor
	Masks    []*regexp.Regexp
	// Places are this run's counterparts of the tape's.
	Places map[string]string
}

// Player replays one tape once. It is safe for concurrent use.
type Player struct {
	tape     *tape.Tape
	redactor *redact.Redactor
	flattener
	// moved turns the recorded run's places into this one's.
	moved *strings.Replacer

	mu     sync.Mutex
	queues map[key][]*tape.Exchange
	played map[*tape.Exchange]bool
	misses []Miss
}

// Miss is a request that the tape had no answer to.
type Miss struct {
	// Request is the method and the URL. Why holds the difference from the nearest recorded request, redacted.
	Request, Why string
}

func (m Miss) String() string { return "the recording has no answer to " + m.Request + ": " + m.Why }

// NewPlayer indexes a tape.
func NewPlayer(t *tape.Tape, options Options) *Player {
	p := &Player{tape: t, redactor: options.Redactor, queues: map[key][]*tape.Exchange{}, played: map[*tape.Exchange]bool{}}
	var named, moved []string
	for name, then := range t.Places {
		if now := options.Places[name]; then != "" && now != "" {
			named, moved = append(named, then, "{"+name+"}", now, "{"+name+"}"), append(moved, then, now)
		}
	}
	p.flattener, p.moved = flattener{options.Masks, strings.NewReplacer(named...)}, strings.NewReplacer(moved...)
	for _, x := range t.Exchanges {
		if fromUpstream(x) {
			k := keyOf(p.recordedFields(x))
			p.queues[k] = append(p.queues[k], x)
		}
	}
	return p
}

// fromUpstream leaves out what a fault or the guard made, since they will make it again.
func fromUpstream(x *tape.Exchange) bool {
	return x.Unseen || x.Fault == "" && !x.Guarded && !strings.HasPrefix(x.URL, "stdio:")
}

func (p *Player) recordedFields(x *tape.Exchange) []field {
	return p.fields(request{x.Method, x.URL, x.Query, x.RequestHeader.Get("Content-Type"), p.tape.RequestBody(x)})
}

// Intercept implements [traffic.Interceptor].
func (p *Player) Intercept(_ *http.Request, seen *traffic.Request, _ http.RoundTripper) http.RoundTripper {
	return alter.RoundTrip(func(req *http.Request) (*http.Response, error) {
		var body []byte
		if req.Method != http.MethodConnect {
			body, _ = wire.Decompress(req.Header.Get("Content-Encoding"), alter.Peek(req), alter.MaxBody) // a broken body is a miss
		}
		r := p.redactor
		sent := request{req.Method, r.URL(req.URL), r.QueryDigests(req.URL), req.Header.Get("Content-Type"), tape.Redact(r, body)}
		fields, chore := p.fields(sent), choreOf(req, body)
		recorded, count := p.take(keyOf(fields), sent.url, chore)
		switch {
		case recorded == nil && chore.status != 0:
			return alter.Reply(req, chore.status, nil), nil
		case recorded == nil:
			return p.miss(req, sent, func() string { return p.explain(fields, count) }), nil
		case obstacle(recorded) != "":
			return p.miss(req, sent, func() string { return obstacle(recorded) }), nil
		}
		seen.Replayed, seen.Refused = true, recorded.Refused
		return p.answer(req, body, recorded)
	})
}

// take gives the first answer under a key that was not played yet, and how many
// the key has. Where two local servers were asked the same, it prefers the one with the same port.
func (p *Player) take(k key, address string, chore chore) (*tape.Exchange, int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	queue := p.queues[k]
	i := slices.IndexFunc(queue, func(x *tape.Exchange) bool { return !p.played[x] && x.URL == address })
	if i < 0 {
		i = slices.IndexFunc(queue, func(x *tape.Exchange) bool { return !p.played[x] })
	}
	if i < 0 && chore.repeatable {
		i = len(queue) - 1
	}
	if i < 0 {
		return nil, len(queue)
	}
	p.played[queue[i]] = true
	return queue[i], len(queue)
}

// chore is MCP's own housekeeping, whose amount depends on timing and not on the agent.
type chore struct {
	repeatable bool
	// status answers it if the tape cannot.
	status int
}

func choreOf(req *http.Request, body []byte) chore {
	inMCP := req.Header.Get("Mcp-Session-Id") != "" || req.Header.Get("Mcp-Protocol-Version") != ""
	switch method := rpcMethod(rawjson.Parse(body)); {
	case strings.HasPrefix(method, "notifications/"):
		return chore{true, http.StatusAccepted}
	case method == "initialize", method == "server/discover", method == "ping", strings.HasSuffix(method, "/list"):
		return chore{repeatable: true}
	case inMCP && req.Method == http.MethodGet:
		return chore{status: http.StatusMethodNotAllowed}
	case inMCP && req.Method == http.MethodDelete:
		return chore{true, http.StatusNoContent}
	default:
		return chore{}
	}
}

// obstacle says why a recorded exchange cannot be played.
func obstacle(x *tape.Exchange) string {
	switch {
	case x.Refused:
		return ""
	case x.Gap != "":
		return "its body was too large, or in an unknown encoding, and was not recorded"
	case x.Method == http.MethodConnect, x.Status == http.StatusSwitchingProtocols:
		return "a tunnel or a WebSocket cannot be replayed"
	case x.Method == http.MethodGet && bytes.HasPrefix(x.Body, []byte("event: endpoint")):
		return "MCP's older HTTP+SSE transport cannot be replayed; use Streamable HTTP"
	default:
		return ""
	}
}

// miss answers with a status that no SDK retries.
func (p *Player) miss(req *http.Request, sent request, why func() string) *http.Response {
	miss := Miss{sent.method + " " + sent.url, "see the first miss"}
	if len(p.missed()) < maxMisses {
		miss.Why = why()
		p.mu.Lock()
		p.misses = append(p.misses, miss)
		p.mu.Unlock()
	}
	return alter.Reply(req, http.StatusFailedDependency, alter.ErrorBody(http.StatusFailedDependency, "wirescore: "+miss.String()))
}

// explain compares a request with the nearest on the tape, and of two as near prefers one that is still to be played.
func (p *Player) explain(sent []field, recordedTimes int) string {
	if recordedTimes > 0 {
		return fmt.Sprintf("it was sent more often than the %d recorded", recordedTimes)
	}
	var nearest []difference
	least := math.MaxInt
	for _, x := range p.tape.Exchanges {
		if !fromUpstream(x) {
			continue
		}
		found := differences(p.recordedFields(x), sent)
		far := 2 * distance(found)
		p.mu.Lock()
		if p.played[x] {
			far++
		}
		p.mu.Unlock()
		if far < least {
			nearest, least = found, far
		}
	}
	switch {
	case p.tape.Dropped > 0:
		return fmt.Sprintf("the recording was full and lacks its last %d requests%s", p.tape.Dropped, describe(nearest))
	case nearest == nil:
		return "it holds no requests"
	default:
		return "the nearest recorded request (-) differs from it (+)" + describe(nearest)
	}
}

// End marks the run as a replay, and as spoiled if it left the tape. It gives the first misses.
func (p *Player) End(ending *step.Ending) []Miss {
	misses := p.missed()
	if ending.Replay = true; len(misses) > 0 && ending.Spoiled == "" {
		ending.Spoiled = "the recording has no answer to " + misses[0].Request
	}
	return misses
}

func (p *Player) missed() []Miss {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.misses)
}
