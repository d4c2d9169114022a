package stitch_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/step"
)

func TestIdleClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := rigWith(t, stitch.Options{Config: stitch.Config{Idle: 3 * time.Second}})
		after := func(d time.Duration) int {
			time.Sleep(d)
			synctest.Wait()
			r.now = time.Now()
			return r.Stats().OpenRuns
		}
		r.chat(user("a"), says("Done"))
		r.chat(user("b"), calls("c", "slow", "{}"))
		thinking := r.ask(user("c"))
		r.header.Set("Mcp-Session-Id", "s")
		r.stream(r.send(http.MethodGet, mcpURL, nil))

		assert.Equal(t, 3, after(2*time.Second))
		assert.Equal(t, 2, after(2*time.Second), "a run that awaits a tool lasts longer")
		assert.Equal(t, 1, after(time.Minute), "a call in flight keeps its run open")
		r.answer(thinking, http.StatusOK, chatReply(says("At last")))
		assert.Equal(t, 0, after(4*time.Second))
		for _, run := range r.expect("llm", "llm slow?", "llm") {
			assert.Equal(t, step.ClosedIdle, run.CloseReason)
			assert.False(t, run.Partial)
		}
	})
}

func TestATurnAfterTheCloseStartsARunOfTheSameConversation(t *testing.T) {
	r := newRig(t, stitch.Config{})
	r.chat(user("Hello"), says("Hi"))
	r.post(responsesURL, object{"model": "m", "input": "Hello there"}, response("resp_1"))
	r.wait(time.Hour)
	r.chat(user("Hello"), says("Hi"), user("Back again"), says("Good"))
	r.post(responsesURL, object{"model": "m", "input": "Back", "previous_response_id": "resp_1"}, response("resp_2"))

	runs := r.expect("llm", "llm", "llm", "llm")
	assert.Equal(t, runs[0].ConversationID, runs[2].ConversationID)
	assert.Equal(t, runs[1].ConversationID, runs[3].ConversationID)
	assert.NotEqual(t, runs[0].ConversationID, runs[1].ConversationID)
	assert.NotEqual(t, runs[0].TraceID, runs[2].TraceID)
	assert.Len(t, runs[2].Context, 2)
}

func TestALongRunGoesOnInANewOneWithoutLosingAResult(t *testing.T) {
	for reason, config := range map[step.CloseReason]stitch.Config{
		step.ClosedMaxSteps: {MaxSteps: 6},
		step.ClosedMaxAge:   {MaxAge: 11 * time.Millisecond},
	} {
		r := newRig(t, config)
		r.converse(lookups("ants", "call_id_", 4)...)
		runs := r.expect("llm find llm find llm find", "llm find llm")
		assert.Equal(t, reason, runs[0].CloseReason)
		assert.False(t, runs[0].Partial)
		assert.Equal(t, runs[0].ConversationID, runs[1].ConversationID)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	for _, config := range []stitch.Config{{MaxRuns: 10}, {MaxBytes: 20_000}} {
		r := newRig(t, config)
		thinking := r.ask(user("A hard one"))
		for i := range 100 {
			r.chat(user(fmt.Sprint(i)), says("Done"))
			require.LessOrEqual(t, r.Stats().OpenRuns, 10)
		}
		r.answer(thinking, http.StatusOK, chatReply(says("Done")))
		early := r.Stats().ClosedEarly
		runs := r.runs()
		require.Len(t, runs, 101)
		assert.False(t, runs[0].Partial, "quiet runs go first")
		assert.True(t, runs[1].Partial)
		assert.Equal(t, step.ClosedMemory, runs[1].CloseReason)
		assert.Equal(t, stitch.Stats{ClosedEarly: early}, r.Stats())
		assert.GreaterOrEqual(t, early, int64(91))
	}
}

func TestAnOpenedRunEndsOnlyWhenTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := rigWith(t, stitch.Options{Content: true, Config: stitch.Config{MaxRuns: 1, MaxSteps: 1}})
		empty := r.Open("empty", step.Labels{})
		time.Sleep(time.Second)
		traceID := r.Open("child", step.Labels{Task: "order", Source: step.SourceEval})
		r.identity.Run, r.identity.Agent = "child", "shop"
		r.chat(user("a"), says("Done"))
		time.Sleep(time.Hour)
		late, never := r.ask(user("b")), r.ask(user("c"))
		time.AfterFunc(time.Second, func() { r.answer(late, http.StatusOK, chatReply(says("Done"))) })
		r.Close("child", step.Ending{ExitCode: new(7)})
		r.Close("empty", step.Ending{CloseReason: step.ClosedTimeout})
		r.Close("unknown", step.Ending{})
		r.answer(never, http.StatusOK, chatReply(says("Too late")))

		runs := r.expect("", "llm llm@1 llm?@2")
		assert.Equal(t, []string{empty, traceID}, []string{runs[0].TraceID, runs[1].TraceID})
		assert.Equal(t, step.Labels{Agent: "shop", Task: "order", Source: step.SourceEval}, runs[1].Labels)
		assert.Equal(t, step.Ending{CloseReason: step.ClosedExit, ExitCode: new(7)}, runs[1].Ending)
		assert.Equal(t, stitch.Stats{Dropped: 1}, r.Stats())
	})
}

func TestAnOpenedRunStopsGrowingAtItsLimit(t *testing.T) {
	for _, config := range []stitch.Config{{MaxSteps: 1}, {MaxBytes: 10_000}} {
		r := newRig(t, config)
		r.Open("child", step.Labels{Task: "order"})
		r.identity.Run = "child"
		for i := range 100 {
			r.chat(user(fmt.Sprint(i)), says("Done"))
		}
		r.Close("child", step.Ending{ExitCode: new(7)})

		dropped, runs := r.Stats().Dropped, r.runs()
		require.Len(t, runs, 1)
		assert.GreaterOrEqual(t, dropped, int64(80))
		assert.Len(t, runs[0].Steps, 100-int(dropped))
		assert.True(t, runs[0].Partial)
		assert.Equal(t, 7, *runs[0].ExitCode)
	}
}

func TestShutdownDoesNotBlameTheAgent(t *testing.T) {
	r := newRig(t, stitch.Config{})
	r.chat(user("a"), says("Done"))
	r.chat(user("b"), calls("c", "slow", "{}"))
	r.Shutdown()
	runs := r.expect("llm", "llm slow?")
	assert.Equal(t, []bool{false, true}, []bool{runs[0].Partial, runs[1].Partial})
}

func TestAnOversizedBodyCostsOnlyItsCapture(t *testing.T) {
	r := newRig(t, stitch.Config{MaxCapture: 1000})
	big := strings.Repeat("x", 2000)
	r.chat(user("a"), says(big))
	r.post(chatURL, `{"model":"m","messages":[{"role":"user","content":"`+big+`"}]}`, chatReply(says("Read")))

	runs := r.expect("llm", "llm")
	assert.Equal(t, step.CaptureTruncated, runs[0].Steps[0].Capture)
	assert.Equal(t, step.CaptureTruncated, runs[1].Steps[0].Capture)
	assert.Equal(t, "Read", runs[1].Steps[0].Text)
	assert.True(t, runs[1].Partial, "tool results may be in the part that was cut")
	assert.Equal(t, int64(2), r.Stats().Truncated)
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, config := range map[string]stitch.Config{
		"negative":        {Idle: -1},
		"route 1 needs":   {Routes: []stitch.Route{{Host: "a"}}},
		"must start with": {Routes: []stitch.Route{{Host: "a", Tool: "t", Path: "x"}}},
		`effect "wipe"`:   {Routes: []stitch.Route{{Host: "a", Tool: "t", Effect: "wipe"}}},
	} {
		assert.ErrorContains(t, config.Validate(), want)
	}
}
