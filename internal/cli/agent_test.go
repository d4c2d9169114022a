package cli

import (
	"bytes"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

type object = map[string]any

// testModel is a scripted model over TLS. Words in the prompt choose what it does.
type testModel struct {
	*httptest.Server
	caFile string
	// release ends the stream that a "stream" prompt starts.
	release chan struct{}
}

func startTestModel(t *testing.T) *testModel {
	m := &testModel{caFile: filepath.Join(t.TempDir(), "upstream.pem"), release: make(chan struct{})}
	m.Server = httptest.NewUnstartedServer(m)
	m.Config.ErrorLog = log.New(io.Discard, "", 0)
	m.StartTLS()
	t.Cleanup(m.Close)
	require.NoError(t, os.WriteFile(m.caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: m.Certificate().Raw}), 0o600))
	return m
}

func (m *testModel) environment(dataDir string) []string {
	return []string{
		"MODEL_URL=" + m.URL + "/v1", "SSL_CERT_FILE=" + m.caFile, "WIRESCORE_DATA=" + dataDir,
		// A process built with the race detector otherwise sleeps for a second as it exits.
		"GORACE=atexit_sleep_ms=0",
	}
}

func (m *testModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	prompt := gjson.GetBytes(body, "messages.0.content").Str
	results := gjson.GetBytes(body, `messages.#(role=="tool")#.content`).Array()
	if strings.Contains(prompt, "stream") {
		m.stream(w, r)
		return
	}
	wantsTool := len(results) == 0 || strings.HasPrefix(results[len(results)-1].Str, "Error")
	if strings.Contains(prompt, "loop") {
		wantsTool = len(results) < 4
	}
	message := object{"role": "assistant", "content": "Order A1 is open."}
	if wantsTool && !strings.Contains(prompt, "guess") {
		call := object{"id": rand.Text(), "type": "function", "function": object{"name": "get_order", "arguments": `{"id":"A1"}`}}
		message = object{"role": "assistant", "tool_calls": []any{call}}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{
		"id": rand.Text(), "choices": []any{object{"message": message, "finish_reason": "stop"}},
		"usage": object{"prompt_tokens": 30, "completion_tokens": 7},
	})
}

func (m *testModel) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"first "}}]}`+"\n\n")
	w.(http.Flusher).Flush()
	select {
	case <-m.release:
		_, _ = fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"last"},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	case <-r.Context().Done():
	}
}

// testAgent is a plain tool loop. Its prompt is its arguments, or else its input.
func testAgent(args []string) int {
	prompt := strings.Join(args, " ")
	if prompt == "" {
		input, _ := io.ReadAll(os.Stdin)
		prompt = string(input)
	}
	interrupts := make(chan os.Signal, 2)
	if strings.Contains(prompt, "wait") {
		signal.Notify(interrupts, os.Interrupt)
	}
	answer, err := converse(agentClient(os.Getenv("HTTPS_PROXY"), os.Getenv("SSL_CERT_FILE")), os.Getenv("MODEL_URL"), prompt)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	fmt.Println(answer)
	switch {
	case strings.Contains(prompt, "wait"):
		<-interrupts
		time.Sleep(200 * time.Millisecond)
		fmt.Println("interrupts:", 1+len(interrupts))
		return 130
	case strings.Contains(prompt, "crash"):
		return 7
	default:
		return 0
	}
}

// agentClient names its proxy itself, since Go's own lookup skips any proxy for loopback.
func agentClient(proxyURL, caFile string) *http.Client {
	roots := x509.NewCertPool()
	certificates, _ := os.ReadFile(caFile)
	roots.AppendCertsFromPEM(certificates)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
	if address, _ := url.Parse(proxyURL); proxyURL != "" {
		transport.Proxy = http.ProxyURL(address)
	}
	return &http.Client{Transport: transport}
}

func postChat(client *http.Client, baseURL string, messages ...any) (*http.Response, error) {
	body, _ := json.Marshal(object{"model": "scripted", "messages": messages})
	return client.Post(baseURL+"/chat/completions", "application/json", bytes.NewReader(body))
}

func converse(client *http.Client, baseURL, prompt string) (answer string, err error) {
	messages := []any{object{"role": "user", "content": prompt}}
	for {
		response, err := postChat(client, baseURL, messages...)
		if err != nil {
			return "", err
		}
		body, err := io.ReadAll(response.Body)
		if err != nil || response.StatusCode != http.StatusOK {
			return "", errors.Join(err, errors.New(response.Status))
		}
		message := gjson.GetBytes(body, "choices.0.message")
		if !message.Get("tool_calls").Exists() {
			return message.Get("content").Str, nil
		}
		result := `{"id":"A1","state":"open"}`
		if strings.Contains(prompt, "flaky") && len(messages) == 1 {
			result = "Error: the order service timed out"
		}
		messages = append(messages, json.RawMessage(message.Raw), object{"role": "tool", "tool_call_id": message.Get("tool_calls.0.id").Str, "content": result})
	}
}
