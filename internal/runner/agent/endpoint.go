package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
)

// maxReply bounds an endpoint's reply, which when streamed is many times its answer.
const maxReply = 64 << 20

// preset is one kind of endpoint's way of asking and answering.
type preset struct {
	// path is added to a URL that does not end in one of the known endpoints.
	path      string
	endpoints []string
	request   func(c *calls) any
	answer    func(c *calls, body []byte) (string, error)
}

type endpoint struct {
	spec   Spec
	preset preset
	url    *url.URL
	key    string
}

func newEndpoint(spec Spec) (*endpoint, error) {
	kind, err := presetNamed(spec.Preset)
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(spec.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the URL must start with http:// or https:// and name a host")
	}
	complete := kind.path == ""
	for _, suffix := range kind.endpoints {
		complete = complete || strings.HasSuffix(strings.TrimRight(address.Path, "/"), suffix)
	}
	if !complete {
		address = address.JoinPath(kind.path)
	}
	key := os.Getenv(cmp.Or(spec.KeyEnv, "WIRESCORE_AGENT_KEY"))
	return &endpoint{spec: spec, preset: kind, url: address, key: key}, nil
}

func (e *endpoint) Begin(ctx context.Context, trial Trial) Conversation {
	return &calls{endpoint: e, ctx: ctx, trial: trial}
}

// ChatModel is an OpenAI-compatible model that is not under test, such as the one that plays a user.
type ChatModel struct{ endpoint *endpoint }

// NewChatModel uses a spec's URL, model, system prompt and key.
func NewChatModel(spec Spec) (*ChatModel, error) {
	spec.Preset = "openai"
	e, err := newEndpoint(spec)
	return &ChatModel{e}, err
}

// Complete answers the last of the messages.
func (m *ChatModel) Complete(ctx context.Context, messages []Message) (string, error) {
	last := len(messages) - 1
	c := calls{endpoint: m.endpoint, ctx: ctx, trial: Trial{Log: io.Discard}, history: messages[:last:last]}
	return c.Say(messages[last].Content)
}

// calls makes one request for each of the user's messages.
type calls struct {
	*endpoint
	ctx     context.Context
	trial   Trial
	history []Message
	// session is the endpoint's own id for the conversation, if it keeps one.
	session string
	failed  bool
}

func (c *calls) Say(text string) (answer string, err error) {
	c.history = append(c.history, Message{"user", text})
	body, err := c.post()
	if err == nil {
		answer, err = c.preset.answer(c, body)
	}
	c.failed = err != nil
	c.history = append(c.history, Message{"assistant", answer})
	return answer, err
}

// End reports a failed request as a command would its crash.
func (c *calls) End() *int {
	if c.failed {
		return new(1)
	}
	return nil
}

func (c *calls) post() ([]byte, error) {
	payload, err := json.Marshal(c.preset.request(c))
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(c.ctx, http.MethodPost, c.url.String(), bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	c.setHeaders(req.Header)
	resp, err := http.DefaultClient.Do(req)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, failure)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	_, _ = fmt.Fprintf(c.trial.Log, "%s\n%s\n", resp.Status, body)
	switch resp.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests,
		http.StatusBadGateway, http.StatusServiceUnavailable:
		return nil, fmt.Errorf("%w: %s answered %s", ErrUnavailable, c.url.Host, resp.Status)
	}
	if resp.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("%s answered %s", c.url.Host, resp.Status)
	}
	return body, err
}

func (c *calls) setHeaders(header http.Header) {
	header.Set("Content-Type", "application/json")
	if c.key != "" {
		header.Set("Authorization", "Bearer "+c.key)
	}
	if c.trial.Run != "" {
		header.Set("X-Wirescore-Run", c.trial.Run)
		header.Set("X-Wirescore-Task", url.PathEscape(c.trial.Task))
		header.Set("X-Wirescore-Mcp-Url", c.trial.MCPURL)
		header.Set("X-Wirescore-Proxy", c.trial.ProxyURL)
	}
}
