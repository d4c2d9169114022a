package stitch_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

func prose(bytes int) string {
	const sentence = "The order was shipped on Monday, and the \"customer\" asked where it is now.\n"
	return strings.Repeat(sentence, bytes/len(sentence))
}

// benchmarkCalls makes one call an operation, and closes the run after the last of them.
func benchmarkCalls(b *testing.B, messages []object) {
	b.Helper()
	var requests, replies [][]byte
	for i, m := range messages {
		if m["role"] == "assistant" {
			requests, replies = append(requests, encode(chatRequest(messages[:i]...))), append(replies, encode(chatReply(m)))
		}
	}
	provider := stitch.NewProvider(sdktrace.WithSyncer(tracetest.NewNoopExporter()))
	tracer, err := stitch.New(stitch.Options{TracerProvider: provider, Content: true, Recorded: true})
	require.NoError(b, err)
	address, header, now := mustParse(chatURL), http.Header{"Authorization": {"Bearer an-opaque-credential"}}, time.Now()
	b.ReportAllocs()
	for i := 0; b.Loop(); i = (i + 1) % len(requests) {
		x := tracer.Begin(&traffic.Request{Start: now, Method: http.MethodPost, URL: address, Header: header})
		x.RequestBody(requests[i])
		x.RequestEnd()
		x.Response(http.StatusOK, http.Header{"Content-Length": {strconv.Itoa(len(replies[i]))}}, now)
		x.ResponseBody(replies[i], now)
		x.End(nil, now)
		if i == len(requests)-1 {
			tracer.CloseAll(step.ClosedIdle)
		}
	}
}

func BenchmarkSmallCall(b *testing.B) {
	benchmarkCalls(b, []object{system(prose(500)), user(prose(1400)), says(prose(400))})
}

func BenchmarkConversationTo200KB(b *testing.B) {
	messages := []object{system(prose(2000)), user(prose(200))}
	for i := range 50 {
		id := fmt.Sprint("call_number_", i)
		messages = append(messages, calls(id, "find", fmt.Sprintf(`{"page":%d}`, i)), result(id, prose(3700)))
	}
	benchmarkCalls(b, append(messages, says("Done")))
}
