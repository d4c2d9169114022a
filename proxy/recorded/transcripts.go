// Package recorded feeds HAR files and chat transcripts to the decoders and
// the stitcher that live traffic goes through.
package recorded

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/wirescore/wirescore/internal/jsonl"
	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/proxy/wire"
)

// mostProblems keeps a file of the wrong kind from filling the screen.
const mostProblems = 20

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

// ReadTranscripts emits a run for each transcript in a file of JSON or JSON Lines. A bad
// one is skipped, and named in the error, which comes after all the others were read.
func ReadTranscripts(r io.Reader, name string, tracer *stitch.Tracer) error {
	bad := problems{file: name}
	for value, err := range jsonl.Read(r) {
		if err != nil {
			bad.add("line", value.Line, err)
			continue
		}
		if listsMessages(value.JSON) {
			value.JSON = fmt.Appendf(nil, `{"messages":%s}`, value.JSON)
		}
		for item := range value.Items() {
			if transcript, err := parseTranscript(item.JSON); err != nil {
				bad.add("line", item.Line, err)
			} else {
				tracer.Transcribe(transcript)
			}
		}
	}
	return bad.err()
}

// listsMessages tells one conversation's bare list from a list of transcripts.
func listsMessages(value rawjson.Value) bool {
	if value.IsArray() {
		for first := range value.Items() {
			return first.Get("role").Exists() && !first.Get("messages").Exists()
		}
	}
	return false
}

const transcriptShape = `write each run as {"messages": [{"role": "user", "content": "…"}, …]}`

func parseTranscript(line []byte) (*stitch.Transcript, error) {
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
		if rawjson.Value(line).Get("scorecard").Exists() {
			return nil, errors.New("this run is scored already; read it with 'wirescore report', or score it again with 'wirescore rescore --file'")
		}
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
