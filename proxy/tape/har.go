package tape

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

type object = map[string]any

// HAR writes tapes as one HTTP archive, version 1.2.
type HAR struct {
	w         io.Writer
	separator string
	err       error
}

// NewHAR begins an archive, which Close ends.
func NewHAR(w io.Writer, creatorVersion string) *HAR {
	h := &HAR{w: w}
	h.write(`{"log":{"version":"1.2","creator":`, object{"name": "wirescore", "version": creatorVersion}, `,"entries":[`)
	return h
}

func (h *HAR) write(before string, value any, after string) {
	text, err := json.Marshal(value)
	if h.err = cmp.Or(h.err, err); h.err == nil {
		_, h.err = h.w.Write(slices.Concat([]byte(before), text, []byte(after)))
	}
}

// Add writes the exchanges that the agent saw, each labelled with its run.
func (h *HAR) Add(t *Tape) {
	for _, x := range t.Exchanges {
		if !x.Unseen {
			h.write(h.separator+"\n", t.harEntry(x), "")
			h.separator = ","
		}
	}
}

// Close ends the archive, and gives the first error in writing it.
func (h *HAR) Close() error {
	if h.err == nil {
		_, h.err = io.WriteString(h.w, "\n]}}\n")
	}
	return h.err
}

func (t *Tape) harEntry(x *Exchange) object {
	header := http.Header{}
	maps.Copy(header, x.RequestHeader)
	for name, value := range map[string]string{"Run": t.Run, "Task": t.Task, "Agent": t.Agent, "Agent-Version": t.AgentVersion} {
		if value != "" {
			header.Set("X-Wirescore-"+name, value)
		}
	}
	request, response := harMessage(header), harMessage(x.Header)
	request["method"], request["url"], request["queryString"] = x.Method, x.URL, []object{}
	if body := t.RequestBody(x); len(body) > 0 {
		request["postData"] = harContent(header, body)
	}
	response["status"], response["statusText"], response["redirectURL"] = x.Status, http.StatusText(x.Status), x.Header.Get("Location")
	if response["content"] = harContent(x.Header, x.Body); x.Error != "" {
		response["_error"] = x.Error
	}
	total := milliseconds(x.End.Sub(x.Start))
	wait := min(milliseconds(cmp.Or(x.FirstByte, x.End).Sub(x.Start)), total)
	entry := object{
		"startedDateTime": x.Start, "time": total, "request": request, "response": response,
		"cache": object{}, "timings": object{"send": 0, "wait": wait, "receive": total - wait},
	}
	if len(x.Messages) > 0 {
		response["status"], entry["_webSocketMessages"] = http.StatusSwitchingProtocols, harMessages(x.Messages)
	}
	return entry
}

func harMessage(header http.Header) object {
	fields := []object{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			fields = append(fields, object{"name": name, "value": value})
		}
	}
	return object{"httpVersion": "HTTP/1.1", "headers": fields, "cookies": []object{}, "headersSize": -1, "bodySize": -1}
}

func harContent(header http.Header, body []byte) object {
	content := object{"mimeType": header.Get("Content-Type"), "size": len(body), "text": string(body)}
	if !utf8.Valid(body) {
		content["text"], content["encoding"] = base64.StdEncoding.EncodeToString(body), "base64"
	}
	return content
}

func harMessages(messages []Message) (all []object) {
	for _, m := range messages {
		direction := "receive"
		if m.FromClient {
			direction = "send"
		}
		all = append(all, object{"type": direction, "time": float64(m.At.UnixMicro()) / 1e6, "opcode": 1, "data": string(m.Data)})
	}
	return all
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e3 }
