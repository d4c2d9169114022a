// Package tape keeps a run's raw traffic: redacted, decompressed, and with each
// message of a conversation stored once.
//
// A tape is a file of JSON lines. The first is its [Head]. Each other line is an
// [Exchange], or a part of request bodies, to which exchanges refer by number.
package tape

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/internal/private"
	"github.com/wirescore/wirescore/step"
)

const (
	// Extension ends the name of a tape.
	Extension = ".traffic.jsonl"
	version   = 1
)

// Tape is the traffic of one run, in the order in which its requests began.
type Tape struct {
	Head
	Exchanges []*Exchange
	parts     []Bytes
}

// Head says whose traffic a tape holds.
type Head struct {
	Version int    `json:"wirescore_traffic"`
	Run     string `json:"run"`
	step.Labels
	Spoiled bool `json:"spoiled,omitempty"`
	// Places are values that differ from run to run by wirescore's own doing, such as the working folder.
	Places map[string]string `json:"places,omitempty"`
	// User is what a user who was played by a model said.
	User []string `json:"user,omitempty"`
	// Dropped counts the exchanges that came after the tape was full.
	Dropped int `json:"dropped,omitempty"`
}

// Exchange is a request and its response, as the agent got it.
type Exchange struct {
	Start  time.Time `json:"start"`
	Method string    `json:"method"`
	URL    string    `json:"url"`
	// Query has a digest for each parameter that the URL was stripped of.
	Query         map[string]string `json:"query,omitempty"`
	RequestHeader http.Header       `json:"request_header,omitempty"`
	Request       []segment         `json:"request,omitempty"`

	Status    int         `json:"status,omitempty"`
	Header    http.Header `json:"header,omitempty"`
	Body      Bytes       `json:"body,omitempty"`
	Messages  []Message   `json:"messages,omitempty"`
	FirstByte time.Time   `json:"first_byte,omitzero"`
	End       time.Time   `json:"end,omitzero"`
	// Session means that the response opened an MCP session, whose id is not kept.
	Session bool `json:"session,omitempty"`
	// Error says why the response is not whole. Abandoned means that it was the agent that stopped waiting.
	Error     string       `json:"error,omitempty"`
	Abandoned bool         `json:"abandoned,omitempty"`
	Gap       step.Capture `json:"gap,omitempty"`

	step.Marks
	Refused bool `json:"refused,omitempty"`
	// Unseen marks what the upstream really answered, where a fault gave the agent something else.
	Unseen bool `json:"unseen,omitempty"`
}

// Message is a WebSocket message, or a line of a stdio MCP session.
type Message struct {
	FromClient bool      `json:"from_client,omitempty"`
	At         time.Time `json:"at"`
	Data       Bytes     `json:"data"`
}

// Bytes is written as a string if it is text, and else as {"base64": …}.
type Bytes []byte

type binary struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON implements [json.Marshaler].
func (b Bytes) MarshalJSON() ([]byte, error) {
	if utf8.Valid(b) {
		return json.Marshal(string(b))
	}
	return json.Marshal(binary{b})
}

// UnmarshalJSON implements [json.Unmarshaler].
func (b *Bytes) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*b = Bytes(text)
		return nil
	}
	var other binary
	err := json.Unmarshal(data, &other)
	*b = other.Base64
	return err
}

// segment is a stretch of a request's body: its own text, or the first and last of a row of parts.
type segment struct {
	Text  Bytes   `json:"text,omitempty"`
	Parts *[2]int `json:"parts,omitempty"`
}

// line is any line but the first.
type line struct {
	Part     Bytes     `json:"part,omitempty"`
	Exchange *Exchange `json:"exchange,omitempty"`
}

// RequestBody puts the body of an exchange's request together again.
func (t *Tape) RequestBody(x *Exchange) (body []byte) {
	for _, s := range x.Request {
		if body = append(body, s.Text...); s.Parts != nil {
			for _, part := range t.parts[s.Parts[0] : s.Parts[1]+1] {
				body = append(body, part...)
			}
		}
	}
	return body
}

func (t *Tape) write(w io.Writer) error {
	lines := json.NewEncoder(w)
	err := lines.Encode(t.Head)
	for i := 0; i < len(t.parts) && err == nil; i++ {
		err = lines.Encode(line{Part: t.parts[i]})
	}
	for i := 0; i < len(t.Exchanges) && err == nil; i++ {
		err = lines.Encode(line{Exchange: t.Exchanges[i]})
	}
	return err
}

// WriteFile saves the tape, readable by its owner alone. A file that is there is replaced whole or not at all.
func (t *Tape) WriteFile(path string) error {
	var content bytes.Buffer
	err := t.write(&content)
	if err == nil {
		err = private.Publish(path, content.Bytes(), 0o600)
	}
	if err != nil {
		return fmt.Errorf("saving the traffic: %w", err)
	}
	return nil
}

// ReadFile reads a whole tape.
func ReadFile(path string) (*Tape, error) { return readFile(path, true) }

// ReadHead reads only a tape's first line.
func ReadHead(path string) (Head, error) {
	t, err := readFile(path, false)
	if err != nil {
		return Head{}, err
	}
	return t.Head, nil
}

func readFile(path string, whole bool) (*Tape, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(file, path, whole)
}

func read(r io.Reader, name string, whole bool) (*Tape, error) {
	t := &Tape{}
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, 6*maxHeld+alter.MaxBody) // an escape makes six bytes of one
	for number := 1; (whole || t.Version == 0) && lines.Scan(); number++ {
		if err := t.add(bytes.TrimSpace(lines.Bytes())); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if t.Version == 0 {
		return nil, fmt.Errorf("%s is empty; record it again", name)
	}
	return t, nil
}

func (t *Tape) add(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	if t.Version == 0 {
		return t.readHead(text)
	}
	var l line
	if err := json.Unmarshal(text, &l); err != nil {
		return fmt.Errorf("the recording is damaged (%w); record it again", err)
	}
	if l.Exchange == nil {
		t.parts = append(t.parts, l.Part)
		return nil
	}
	for _, s := range l.Exchange.Request {
		if p := s.Parts; p != nil && (p[0] < 0 || p[0] > p[1] || p[1] >= len(t.parts)) {
			return errors.New("the request refers to parts that are not in the file; record it again")
		}
	}
	if status := l.Exchange.Status; status != 0 && (status < 100 || status > 999) {
		return fmt.Errorf("%d is no HTTP status; record it again", status)
	}
	t.Exchanges = append(t.Exchanges, l.Exchange)
	return nil
}

func (t *Tape) readHead(text []byte) error {
	switch err := json.Unmarshal(text, &t.Head); {
	case t.Version > version:
		return fmt.Errorf("the recording has format %d, and this wirescore reads up to %d; upgrade it", t.Version, version)
	case err != nil || t.Version < 1:
		return errors.New("not a wirescore recording; make one with --record")
	default:
		return nil
	}
}
