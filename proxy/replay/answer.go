package replay

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"unicode/utf8"

	"github.com/tidwall/sjson"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/proxy/tape"
)

// answer plays an exchange at once, and ends it as it ended then.
func (p *Player) answer(req *http.Request, sent []byte, x *tape.Exchange) (*http.Response, error) {
	body := []byte(x.Body)
	if utf8.Valid(body) && !bytes.HasPrefix(body, []byte{0}) { // Binary framings have lengths and checksums.
		body = []byte(p.moved.Replace(string(body)))
	}
	if call := rawjson.Parse(sent); rpcMethod(call) != "" {
		body = tape.RewriteEvents(body, func(message []byte) []byte { return addressTo(call, message) })
	}
	resp := alter.Reply(req, x.Status, body)
	if x.Status == 0 {
		return nil, ending{req.Context(), x}.wait()
	}
	resp.Header.Del("Content-Type")
	maps.Copy(resp.Header, x.Header)
	if x.Session {
		resp.Header.Set("Mcp-Session-Id", rand.Text())
	}
	if x.Error != "" {
		resp.Header.Del("Content-Length")
		resp.ContentLength, resp.Body = -1, io.NopCloser(io.MultiReader(resp.Body, ending{req.Context(), x}))
	}
	return resp, nil
}

// addressTo gives a server's message the ids of the call that it now answers.
func addressTo(call rawjson.Value, message []byte) []byte {
	path, id := "id", call.Get("id")
	if rpcMethod(message) != "" {
		path, id = "params.progressToken", call.Get("params", "_meta", "progressToken")
		if !rawjson.Parse(message).Get("params", "progressToken").Exists() {
			return message
		}
	} else if !rawjson.Parse(message).Get("id").Exists() {
		return message
	}
	if changed, err := sjson.SetRawBytes(message, path, id); err == nil && id.Exists() {
		return changed
	}
	return message
}

// ending is how a reply that was not whole goes on: it breaks off, or stays open until the agent leaves.
type ending struct {
	ctx context.Context
	of  *tape.Exchange
}

func (e ending) wait() error {
	if e.of.Abandoned {
		<-e.ctx.Done()
		return e.ctx.Err()
	}
	return fmt.Errorf("as recorded: %s", e.of.Error)
}

func (e ending) Read([]byte) (int, error) { return 0, e.wait() }
