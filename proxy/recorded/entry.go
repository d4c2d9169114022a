package recorded

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/proxy/wire"
	"github.com/wirescore/wirescore/step"
)

// entry is the part of a HAR entry that matters here. Fields with an
// underscore are those that browsers and mitmproxy add.
type entry struct {
	Started string  `json:"startedDateTime"`
	Time    float64 `json:"time"`
	Timings struct {
		Receive float64 `json:"receive"`
	} `json:"timings"`
	Request struct {
		Method  string  `json:"method"`
		URL     string  `json:"url"`
		Headers headers `json:"headers"`
		Body    content `json:"postData"`
	} `json:"request"`
	Response struct {
		Status  int     `json:"status"`
		Headers headers `json:"headers"`
		Body    content `json:"content"`
		Error   any     `json:"_error"`
	} `json:"response"`
	ConnectHeaders map[string]string `json:"_connectHeaders"`
	Messages       []socketMessage   `json:"_webSocketMessages"`
}

type headers []struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type content struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Encoding string `json:"encoding"`
}

type socketMessage struct {
	// Type is "send" or "receive", and Time is in Unix seconds.
	Type string  `json:"type"`
	Time float64 `json:"time"`
	Data string  `json:"data"`
}

// call is an entry, ready to be replayed.
type call struct {
	request         traffic.Request
	body, replyBody []byte
	status          int
	header          http.Header
	firstByte, end  time.Time
	err             error
	gap             step.Capture
	messages        []socketMessage
}

// call returns nil for an entry that never went to a server, such as a data: URL.
func (e *entry) call() (*call, error) {
	address, err := url.Parse(e.Request.URL)
	if err != nil || e.Request.URL == "" {
		return nil, errors.New("request.url is missing or is not a URL") // the cause would quote its secrets
	}
	if address.Host == "" {
		return nil, nil //nolint:nilnil // neither a call nor a problem
	}
	start, err := parseTime(e.Started)
	if err != nil {
		return nil, err
	}
	c := &call{status: e.Response.Status, header: e.Response.Headers.parse(), messages: e.Messages}
	c.request = traffic.Request{Start: start, Method: strings.ToUpper(e.Request.Method), URL: address, Header: e.Request.Headers.parse(), Stdio: address.Scheme == "stdio"}
	if c.body, err = e.Request.Body.parse(c.request.Header); err != nil {
		return nil, fmt.Errorf("request.postData: %w", err)
	}
	if c.replyBody, err = e.Response.Body.parse(c.header); err != nil {
		return nil, fmt.Errorf("response.content: %w", err)
	}
	connect := http.Header{}
	for name, value := range e.ConnectHeaders {
		connect.Set(name, value)
	}
	c.request.Identity, c.request.ContentLength = traffic.IdentityIn(connect, c.request.Header), int64(len(c.body))
	c.end = start.Add(milliseconds(e.Time))
	c.firstByte = c.end.Add(-min(milliseconds(e.Timings.Receive), milliseconds(e.Time)))
	if reason, _ := e.Response.Error.(string); reason != "" || c.status <= 0 {
		c.status, c.err = max(c.status, 0), errors.New(cmp.Or(reason, "no response was recorded"))
	}
	if _, isModel := wire.Recognise(c.request.Method, address); isModel && c.request.Method == http.MethodPost && len(c.body) == 0 {
		c.gap = step.CaptureTruncated // recorders can be told to leave bodies out
	}
	return c, nil
}

func parseTime(text string) (time.Time, error) {
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("startedDateTime %.40q is not a time such as 2026-06-30T09:00:00Z", text)
}

// milliseconds takes HAR's -1 for "unknown" as zero.
func milliseconds(n float64) time.Duration {
	const week = 7 * 24 * 3600e3
	return time.Duration(min(max(n, 0), week) * float64(time.Millisecond))
}

func (h headers) parse() http.Header {
	header := make(http.Header, len(h))
	for _, field := range h {
		header.Add(field.Name, field.Value)
	}
	return header
}

// parse returns the body, and makes the header agree with it: recorders keep
// the headers of the wire, but usually store the body decompressed.
func (c *content) parse(header http.Header) ([]byte, error) {
	header.Del("Content-Length")
	if header.Get("Content-Type") == "" && c.MimeType != "" {
		header.Set("Content-Type", c.MimeType)
	}
	encoding := header.Get("Content-Encoding")
	header.Del("Content-Encoding")
	if c.Encoding != "base64" {
		return []byte(c.Text), nil
	}
	body, err := base64.StdEncoding.DecodeString(c.Text)
	if plain, err := wire.Decompress(encoding, body, largestBody); err == nil {
		body = plain
	}
	return body, err
}
