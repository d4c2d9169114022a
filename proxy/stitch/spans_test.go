package stitch_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

func delta(text string) object {
	return object{"choices": []object{{"delta": object{"content": text}}}}
}

func (r *rig) exported() string {
	var all bytes.Buffer
	for _, span := range r.Spans.Ended() {
		fmt.Fprintln(&all, span.Name(), span.Status())
		for _, a := range span.Attributes() {
			fmt.Fprintln(&all, a.Key, a.Value.AsInterface())
		}
	}
	return all.String()
}

func TestHowAStreamEnds(t *testing.T) {
	for _, c := range []struct {
		name      string
		events    []any
		err       error
		errorType string
	}{
		{"a hang-up after the last event", []any{delta("Hi"), "[DONE]"}, traffic.ErrClientGone, ""},
		{"a hang-up before it", []any{delta("Hi")}, traffic.ErrClientGone, "cancelled"},
		{"a cut upstream", []any{delta("Hi")}, io.ErrUnexpectedEOF, "connection"},
		{"an error event", []any{delta("Hi"), object{"error": object{"code": "overloaded"}}}, nil, "overloaded"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, stitch.Config{})
			x := r.send(http.MethodPost, chatURL, object{"model": "m", "stream": true, "messages": []object{user("Hello")}})
			r.stream(x, c.events...)
			x.End(c.err, r.tick())
			s := r.runs()[0].Steps[0]
			assert.Equal(t, c.errorType, s.ErrorType)
			assert.Equal(t, "Hi", s.Text)
			assert.InDelta(t, 0.002, s.FirstChunkSeconds, 1e-9)
		})
	}
}

func TestTheLastEventIsEnoughForTheNextTurn(t *testing.T) {
	r := newRig(t, stitch.Config{})
	first := r.send(http.MethodPost, responsesURL, object{"model": "m", "input": "Hello", "stream": true})
	r.stream(first, object{"type": "response.completed", "response": response("resp_1", functionCall)})
	r.post(responsesURL, object{"model": "m", "input": functionOutput, "previous_response_id": "resp_1"}, response("resp_2"))
	first.End(traffic.ErrClientGone, r.tick())
	r.expect("llm get llm")
}

func TestCompressedBodiesAndAReplyThatComesEarly(t *testing.T) {
	zipped := func(value any) []byte {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, err := w.Write(encode(value))
		require.NoError(t, err)
		require.NoError(t, w.Close())
		return out.Bytes()
	}
	r := newRig(t, stitch.Config{})
	header := http.Header{"Content-Encoding": {"gzip"}}
	x := r.Begin(&traffic.Request{Method: http.MethodPost, URL: mustParse(chatURL), Header: header, Start: r.tick()})
	x.RequestBody(zipped(chatRequest(user("Hello"))))
	x.Response(http.StatusOK, header, r.tick())
	x.ResponseBody(zipped(chatReply(says("Hi"))), r.tick())
	x.End(nil, r.tick())
	s := r.expect("llm")[0].Steps[0]
	assert.Equal(t, []string{"Hello", "Hi"}, []string{s.Input[0].Text, s.Text})
}

func TestSecretsNeverReachASpan(t *testing.T) {
	const secret = "an-opaque-credential-42"
	r := newRig(t, stitch.Config{})
	r.Open("run", step.Labels{})
	r.identity.Run = "run"
	r.header.Set("Authorization", "Bearer "+secret)
	history := []object{system(secret), user(secret), says(secret), user(secret), calls("c", "get", `{"a":"`+secret+`"}`), result("c", secret)}
	request := chatRequest(history[:4]...)
	request["tools"] = []object{{"function": object{"name": "get", "description": secret}}}
	r.post(chatURL, request, chatReply(history[4]))
	r.answer(r.send(http.MethodGet, "https://shop.test/"+secret+"?key="+secret, nil), http.StatusOK, "")
	r.answer(r.ask(history...), http.StatusUnauthorized, object{"error": object{"message": secret}})
	r.Close("run", step.Ending{Output: secret, Files: []step.File{{Content: secret}}, World: encode(object{"a": secret})})

	r.expect("llm get llm!")
	assert.Contains(t, r.exported(), "shop.test")
	assert.NotContains(t, r.exported(), secret)
}

func TestWithoutContentOnlyFingerprintsAndFlagsLeave(t *testing.T) {
	r := rigWith(t, stitch.Options{Recorded: true})
	get := calls("c", "get", `{"who":"private"}`)
	r.converse(system("private"), user("private"), get, result("c", "Error: private"), get, result("c", "private"), says("private"))
	run := r.expect("llm get! llm get llm")[0]

	assert.NotContains(t, r.exported(), "private")
	assert.True(t, run.ContentOmitted && run.Steps[0].NewTurn)
	assert.Equal(t, run.Steps[1].Fingerprints.Arguments, run.Steps[3].Fingerprints.Arguments)
	assert.NotEqual(t, run.Steps[1].Fingerprints.Result, run.Steps[3].Fingerprints.Result)
}

func TestATraceparentBecomesALink(t *testing.T) {
	t.Setenv("OTEL_TRACES_SAMPLER", "always_off")
	t.Setenv("OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT", "3")
	const caller = "4bf92f3577b34da6a3ce929d0e0e4736"
	r := newRig(t, stitch.Config{})
	r.header.Set("Traceparent", "00-"+caller+"-00f067aa0ba902b7-00")
	r.chat(user("Hello"), says("Hi there"))
	run := r.expect("llm")[0]

	call, root := r.Spans.Ended()[0], r.Spans.Ended()[1]
	assert.Equal(t, "Hi there", run.Steps[0].Text)
	assert.NotEqual(t, caller, run.TraceID)
	assert.Equal(t, caller, call.Links()[0].SpanContext.TraceID().String())
	assert.Equal(t, root.SpanContext().SpanID(), call.Parent().SpanID())
}

func TestInterventionsAreMarked(t *testing.T) {
	r := newRig(t, stitch.Config{})
	history := lookups("ants", "call_id_", 2)
	r.converse(history[:5]...)
	r.done = traffic.Intervention{Marks: step.Marks{Replayed: true}, Results: map[int]step.Marks{1: {Fault: "timeout"}}}
	r.chat(history...)
	var marks []step.Marks
	for _, s := range r.runs()[0].Steps {
		marks = append(marks, s.Marks)
	}
	assert.Equal(t, []step.Marks{{}, {}, {}, {Fault: "timeout"}, {Replayed: true}}, marks)
}

type panicsOnce struct {
	*tracetest.SpanRecorder
	panicked bool
}

func (p *panicsOnce) OnEnd(span sdktrace.ReadOnlySpan) {
	if !p.panicked {
		p.panicked = true
		panic("a bug")
	}
	p.SpanRecorder.OnEnd(span)
}

func TestAPanicCostsOneSpan(t *testing.T) {
	spans := &panicsOnce{SpanRecorder: tracetest.NewSpanRecorder()}
	tracer, err := stitch.New(stitch.Options{TracerProvider: stitch.NewProvider(sdktrace.WithSpanProcessor(spans))})
	require.NoError(t, err)
	r := newRig(t, stitch.Config{})
	r.Tracer = tracer
	r.converse(lookups("ants", "call_id_", 1)...)
	tracer.Shutdown()
	assert.Len(t, spans.Ended(), 3)
	assert.Equal(t, int64(1), tracer.Stats().Faults)
}
