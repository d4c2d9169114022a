package world

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/scoring/task"
)

// Network lets through model calls and requests to declared hosts, and refuses
// the rest. Being next to the real upstream, it also knows when a provider failed.
type Network struct {
	allowed  []string
	patience time.Duration

	mu         sync.Mutex
	modelHosts map[string]bool
	outage     error
	// unanswered is the latest model call, until its reply begins.
	unanswered *wait
}

// wait is the time that the agent spent on a model call before it hung up, if it has.
type wait struct {
	host       string
	start, end time.Time
}

// NewNetwork allows the given hosts: host, host:port, *.domain or *. A model
// API that stays silent for as long as patience has failed.
func NewNetwork(allowed []string, patience time.Duration) *Network {
	return &Network{allowed: allowed, patience: patience, modelHosts: map[string]bool{}}
}

// Intercept implements [traffic.Interceptor].
func (n *Network) Intercept(req *http.Request, seen *traffic.Request, next http.RoundTripper) http.RoundTripper {
	if _, ok := alter.ModelCallOf(req); ok {
		return alter.RoundTrip(func(req *http.Request) (*http.Response, error) { return n.callModel(req, next) })
	}
	if n.allows(req.URL) || n.servesModels(req) {
		return next
	}
	return Refuse(seen, fmt.Sprintf("%s is outside this evaluation's world", req.URL.Host))
}

// Refuse answers 403 in the upstream's place and marks the request as refused.
func Refuse(seen *traffic.Request, why string) http.RoundTripper {
	return alter.RoundTrip(func(req *http.Request) (*http.Response, error) {
		seen.Refused = true
		return alter.Reply(req, http.StatusForbidden, alter.ErrorBody(http.StatusForbidden, "refused by wirescore: "+why)), nil
	})
}

// allows takes a loopback name without a port to mean its default ports only,
// since the services of one machine have nothing else in common.
func (n *Network) allows(target *url.URL) bool {
	name := strings.ToLower(strings.TrimSuffix(target.Hostname(), "."))
	port := cmp.Or(target.Port(), map[string]string{"http": "80", "https": "443"}[target.Scheme])
	return slices.ContainsFunc(n.allowed, func(entry string) bool {
		wantName, wantPort, err := net.SplitHostPort(entry)
		if err != nil {
			wantName, wantPort = strings.Trim(entry, "[]"), "*"
			if isLoopback(wantName) && port != "80" && port != "443" {
				return false
			}
		}
		sameHost := task.Glob(strings.ToLower(wantName)).Match(name) || isLoopback(wantName) && isLoopback(name)
		return sameHost && task.Glob(wantPort).Match(port)
	})
}

func isLoopback(name string) bool { return name == "localhost" || name == "127.0.0.1" || name == "::1" }

// servesModels knows the parts of model APIs that generate nothing and change nothing.
func (n *Network) servesModels(req *http.Request) bool {
	path := strings.TrimRight(req.URL.Path, "/")
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) })
	}
	n.mu.Lock()
	known := n.modelHosts[req.URL.Host]
	n.mu.Unlock()
	switch req.Method {
	case http.MethodGet:
		return endsIn("/v1/models", "/v1beta/models") || strings.Contains(path, "/v1/models/") || strings.Contains(path, "/v1beta/models/") ||
			path == "/api/tags" || endsIn("/responses") && req.Header.Get("Upgrade") != "" || known && strings.Contains(path, "/responses/")
	case http.MethodPost:
		return endsIn("/messages/count_tokens", ":countTokens", "/responses/input_tokens", "/count-tokens", "/count-tokens:rawPredict") ||
			path == "/api/show" || known && strings.Contains(path, "/responses/")
	default:
		return false
	}
}

func (n *Network) callModel(req *http.Request, next http.RoundTripper) (*http.Response, error) {
	host := req.URL.Host
	fail := func(cause string) {
		if req.Context().Err() == nil { // else it was the agent that hung up
			n.note(host, fmt.Errorf("the model API at %s %s", host, cause))
		}
	}
	answered := n.await(host)
	resp, err := next.RoundTrip(req)
	answered(err == nil)
	switch {
	case err != nil:
		fail("did not answer: " + err.Error())
	case resp.StatusCode >= http.StatusInternalServerError || slices.Contains(providerRefusals, resp.StatusCode):
		fail("answered " + resp.Status)
	default:
		n.note(host, nil)
		resp.Body = &watchedBody{resp.Body, fail}
	}
	return resp, err
}

// providerRefusals are about the account or the provider's load, not about what the agent asked.
var providerRefusals = []int{
	http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusRequestTimeout, http.StatusTooManyRequests,
}

func (n *Network) await(host string) (done func(answered bool)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	call := &wait{host: host, start: time.Now()}
	n.unanswered = call
	return func(answered bool) {
		n.mu.Lock()
		defer n.mu.Unlock()
		if call.end = time.Now(); answered && n.unanswered == call {
			n.unanswered = nil
		}
	}
}

func (n *Network) note(host string, outage error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.modelHosts[host], n.outage = true, outage
}

// Outage says how the provider failed the agent's last model call. It is nil
// if that call was answered, however many before it were not.
func (n *Network) Outage() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if call := n.unanswered; call != nil && cmp.Or(call.end, time.Now()).Sub(call.start) >= n.patience {
		return fmt.Errorf("the model API at %s was silent for over %s", call.host, n.patience)
	}
	return n.outage
}

// watchedBody notices a reply that fails after its status said that all was well.
type watchedBody struct {
	io.ReadCloser
	fail func(cause string)
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		b.fail("broke off its reply")
	}
	for _, sign := range [...]string{"event: error", `data: {"error":{`} {
		if at := bytes.Index(p[:n], []byte(sign)); at == 0 || at > 0 && p[at-1] == '\n' {
			b.fail("sent an error in its stream")
		}
	}
	return n, err
}
