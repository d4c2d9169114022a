// Package recorded feeds HAR files and chat transcripts to the decoders and
// the stitcher that live traffic goes through.
package recorded

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/proxy/wire"
)

const (
	longestLine = 256 << 20
	// mostProblems keeps a file of the wrong kind from filling the screen.
	mostProblems = 20
)

func asText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// problems gathers what is wrong with the parts of a file.
type problems struct {
	file  string
	found []error
	count int
}

func (p *problems) add(where string, number int, err error) {
	if p.count++; p.count <= mostProblems {
		p.found = append(p.found, fmt.Errorf("%s: %s %d: %w", p.file, where, number, err))
	}
}

func (p *problems) err() error {
	if p.count > mostProblems {
		return errors.Join(append(p.found, fmt.Errorf("%s: and %d more", p.file, p.count-mostProblems))...)
	}
	return errors.Join(p.found...)
}

// ReadTranscripts emits a run for each line of JSON Lines. A bad line is
// skipped, and named in the error, which comes after all the others were read.
func ReadTranscripts(r io.Reader, name string, tracer *stitch.Tracer) error {
	bad := problems{file: name}
	lines := bufio.NewScanner(asText(r))
	lines.Buffer(make([]byte, 256<<10), longestLine)
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if transcript, err := parseTranscript(line); err != nil {
			bad.add("line", number, err)
		} else {
			tracer.Transcribe(transcript)
		}
	}
	if err := lines.Err(); err != nil {
		bad.add("line", number, err)
	}
	return bad.err()
}

const transcriptShape = `write one run a line, as {"messages": [{"role": "user", "content": "…"}, …]}`

func parseTranscript(line []byte) (*stitch.Transcript, error) {
	if err := checkJSON(line); err != nil {
		return nil, fmt.Errorf("%w; %s", err, transcriptShape)
	}
	t := &stitch.Transcript{Endpoint: wire.OpenAIChat()}
	var messages rawjson.Value
	for name, value := range rawjson.Value(line).Fields() {
		switch string(name) {
		case "id":
			t.ID = value.String()
		case "task":
			t.Labels.Task = value.String()
		case "agent":
			t.Labels.Agent = value.String()
		case "trial":
			if n, ok := value.Int(); ok {
				t.Labels.Trial = new(int(n))
			} else if value.Exists() {
				return nil, errors.New(`"trial" must be a whole number`)
			}
		case "messages":
			messages = value
		}
	}
	if !messages.IsArray() {
		return nil, errors.New(`there is no list of "messages"; ` + transcriptShape)
	}
	for message := range messages.Items() {
		switch role := message.Get("role").Inner(); strings.ToLower(string(role)) {
		case "system", "developer", "user", "assistant", "model", "tool", "function":
		default: // guessing would give a wrong score
			return nil, fmt.Errorf(`message %d has the role %.40q; use system, user, assistant or tool`, len(t.Messages)+1, role)
		}
		t.Messages = append(t.Messages, message)
	}
	if bytes.Contains(messages, []byte(`"tool_use"`)) && !bytes.Contains(messages, []byte(`"tool_calls"`)) {
		t.Endpoint, _ = wire.Recognise(http.MethodPost, &url.URL{Path: "/v1/messages"})
	}
	return t, nil
}
