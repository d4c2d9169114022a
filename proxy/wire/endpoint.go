// Package wire decodes the requests and replies of model APIs into the types of
// package step. It is pure: bytes in, values out.
//
// Each API is one file that fills in a [format], and one line in [routes].
// Decoded strings are valid UTF-8 and copies. Only the raw parts of a [Request]
// are slices of the body.
package wire

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
)

type value = rawjson.Value

// format is what sets one API apart from the others.
type format struct {
	operation string
	// provider is assumed when the host does not name one.
	provider string
	// history lists the request keys that may hold the conversation.
	history []string
	// streamsByDefault means that a request streams unless it says otherwise.
	streamsByDefault bool
	// message decodes one element of the history.
	message func(*messageBuilder, value)
	// event decodes one event of a stream, or a whole reply. Only SSE and AWS frames have names.
	event func(r *replyBuilder, name []byte, event value)
	// sampling returns the sjson paths of a request's temperature and seed, where it has them.
	sampling func(body value) (temperature, seed string)
}

// routes maps path suffixes to formats. The first match wins.
var routes = []struct {
	suffix string
	format *format
	// modelAfter is the path segment that precedes the model, if the URL names one.
	modelAfter string
	streams    bool
}{
	{"/chat/completions", &openAIChat, "/deployments/", false},
	{"/completions", &openAICompletions, "/deployments/", false},
	{"/embeddings", &embeddings, "/deployments/", false},
	{"/responses", &openAIResponses, "/deployments/", false},
	{"/responses/compact", &openAIResponses, "/deployments/", false},
	{"/v1/messages", &anthropic, "", false},
	{":rawPredict", &vendorBody, "/models/", false},
	{":streamRawPredict", &vendorBody, "/models/", true},
	{":generateContent", &gemini, "/models/", false},
	{":streamGenerateContent", &gemini, "/models/", true},
	{":embedContent", &embeddings, "/models/", false},
	{":batchEmbedContents", &embeddings, "/models/", false},
	{"/converse", &converse, "/model/", false},
	{"/converse-stream", &converse, "/model/", true},
	{"/invoke", &vendorBody, "/model/", false},
	{"/invoke-with-response-stream", &vendorBody, "/model/", true},
	{"/api/chat", &ollamaChat, "", false},
	{"/api/generate", &ollamaGenerate, "", false},
	{"/api/embed", &embeddings, "", false},
}

// providers maps a part of a host's name to its gen_ai.provider.name.
var providers = [][2]string{
	{"api.openai.com", "openai"},
	{"chatgpt.com", "openai"},
	{"anthropic.com", "anthropic"},
	{"openai.azure.com", "azure.ai.openai"},
	{"cognitiveservices.azure.com", "azure.ai.openai"},
	{"ai.azure.com", "azure.ai.inference"},
	{"generativelanguage.googleapis.com", "gcp.gemini"},
	{"aiplatform.", "gcp.vertex_ai"},
	{"bedrock", "aws.bedrock"},
	{"deepseek.com", "deepseek"},
	{"groq.com", "groq"},
	{"mistral.ai", "mistral_ai"},
	{"perplexity.ai", "perplexity"},
	{"api.x.ai", "x_ai"},
	{"api.cohere.", "cohere"},
	{"openrouter.ai", "openrouter"},
}

// Endpoint is a model API at one URL.
type Endpoint struct {
	// Operation is a gen_ai.operation.name.
	Operation string
	// Provider is a gen_ai.provider.name: the host's, or else that of the API's author.
	Provider string
	// Model is set if the URL names it.
	Model string
	// Fetch is the id of the stored response that the request asks for or
	// cancels. Such a request is no new call: it may finish a pending one.
	Fetch string
	// Socket means that calls come as WebSocket messages, if the request is an upgrade; see [Socket].
	Socket bool

	format  *format
	streams bool
}

// OpenAIChat is the endpoint for Chat Completions messages that came without a URL.
func OpenAIChat() Endpoint { return newEndpoint(&openAIChat, "") }

// Recognise reports whether a request looks like a model call. It goes by the
// path's end, since hosts and prefixes vary; [Endpoint.Request] has the last word.
func Recognise(method string, u *url.URL) (Endpoint, bool) {
	path := strings.TrimRight(u.Path, "/")
	if id := storedResponse(method, path); id != "" {
		e := newEndpoint(&openAIResponses, u.Host)
		e.Fetch = rawjson.Clean(id)
		return e, true
	}
	socket := method == http.MethodGet && strings.HasSuffix(path, "/responses")
	if method != http.MethodPost && !socket {
		return Endpoint{}, false
	}
	for _, route := range routes {
		prefix, ok := strings.CutSuffix(path, route.suffix)
		if !ok {
			continue
		}
		e := newEndpoint(route.format, u.Host)
		e.Socket, e.streams = socket, route.streams
		if route.modelAfter != "" {
			_, e.Model, _ = strings.Cut(rawjson.Clean(prefix), route.modelAfter)
		}
		if route.suffix[0] == ':' {
			e.locateAtGoogle(prefix)
		}
		// Bedrock's suffixes are common words, and Vertex counts tokens under a model's name.
		return e, (route.modelAfter != "/model/" || e.Model != "") && e.Model != "count-tokens"
	}
	return Endpoint{}, false
}

func newEndpoint(f *format, host string) Endpoint {
	e := Endpoint{Operation: f.operation, Provider: f.provider, format: f}
	for _, p := range providers {
		if strings.Contains(host, p[0]) {
			e.Provider = p[1]
			break
		}
	}
	return e
}

// locateAtGoogle recognises Vertex behind a gateway, and tuned models, which are not under /models/.
func (e *Endpoint) locateAtGoogle(resource string) {
	if strings.Contains(resource, "/publishers/") || strings.Contains(resource, "/locations/") {
		e.Provider = "gcp.vertex_ai"
	}
	if e.Model == "" && (strings.Contains(resource, "/endpoints/") || strings.Contains(resource, "/tunedModels/")) {
		e.Model = rawjson.Clean(resource[strings.LastIndexByte(resource, '/')+1:])
	}
}

// storedResponse returns the id in GET …/responses/{id} or POST …/responses/{id}/cancel.
func storedResponse(method, path string) string {
	_, id, _ := strings.Cut(path, "/responses/")
	id, cancels := strings.CutSuffix(id, "/cancel")
	if strings.Contains(id, "/") || !strings.HasPrefix(id, "resp") {
		return ""
	}
	if method == http.MethodGet || cancels {
		return id
	}
	return ""
}
