package stitch_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

func lookups(topic, idPrefix string, n int) []object {
	messages := []object{system("You help."), user("Tell me about " + topic)}
	for i := range n {
		id := idPrefix
		if id != "" && id != "call_0" {
			id = fmt.Sprint(idPrefix, topic, i)
		}
		messages = append(messages, calls(id, "find", fmt.Sprintf(`{"page":%d}`, i)), result(id, fmt.Sprint(topic, i)))
	}
	return append(messages, says("Done."))
}

func TestASpanCarriesOnlyWhatIsNew(t *testing.T) {
	r := newRig(t, stitch.Config{})
	r.converse(system("You help."), user("Is A1 open?"), calls("c1", "get", `{"id":"A1"}`), result("c1", "Error: timeout"),
		calls("c2", "get", `{"id":"A1"}`), result("c2", "open"), says("It is."), user("Thanks"), says("Welcome."))
	steps := r.expect("llm get! llm get llm llm")[0].Steps

	assert.Equal(t, []step.Message{{Role: step.RoleSystem, Text: "You help."}, {Role: step.RoleUser, Text: "Is A1 open?"}}, steps[0].Input)
	assert.Equal(t, step.FailedByWording, steps[1].FailedBy)
	assert.Empty(t, steps[2].Input)
	assert.False(t, steps[2].NewTurn)
	assert.Equal(t, "open", steps[3].Result)
	assert.True(t, steps[3].Start.Equal(steps[2].End) && steps[3].End.Equal(steps[4].Start), "a tool runs between two model calls")
	assert.Equal(t, []step.Message{{Role: step.RoleUser, Text: "Thanks"}}, steps[5].Input)
	assert.True(t, steps[5].NewTurn)
}

func TestInterleavedConversationsComeApart(t *testing.T) {
	whole := func(history []object) []object { return history }
	window := func(history []object) []object { return slices.Concat(history[:1], history[max(len(history)-4, 1):]) }
	pinned := func(history []object) []object { return slices.Concat(history[:2], history[max(len(history)-2, 2):]) }
	for name, ids := range map[string]string{"unique ids": "call_id_", "one id": "call_0", "no ids": ""} {
		for shape, cut := range map[string]func([]object) []object{"whole": whole, "window": window, "task and last turn": pinned} {
			t.Run(name+", "+shape, func(t *testing.T) {
				r := newRig(t, stitch.Config{})
				topics := []string{"ants", "bees", "cats"}
				for i := 2; i <= 10; i += 2 {
					for _, topic := range topics {
						messages := lookups(topic, ids, 4)
						r.chat(append(slices.Clone(cut(messages[:i])), messages[i])...)
					}
				}
				want := strings.Repeat("llm find ", 4) + "llm"
				for i, run := range r.expect(want, want, want) {
					assert.Equal(t, topics[i]+"3", run.Steps[7].Result)
					assert.Equal(t, shape != "whole", slices.Contains(changes(&run), step.ChangeTrimmed))
				}
			})
		}
	}
}

func TestStitching(t *testing.T) {
	hello, get, got := user("Hello"), calls("call_abcdef1", "get", "{}"), result("call_abcdef1", "fine")
	summary := "The user asked about order A1, and we found that it is open and paid."
	for _, c := range []struct {
		name    string
		play    func(*rig)
		want    []string
		changes []step.ContextChange
	}{
		{name: "the same prompt twice", want: []string{"llm", "llm"}, play: func(r *rig) {
			r.chat(hello, says("Hi"))
			r.chat(hello, says("Hi"))
		}},
		{name: "the same few-shot prompt twice", want: []string{"llm", "llm"}, play: func(r *rig) {
			r.chat(user("1+1"), says("2"), user("2+2"), says("4"))
			r.chat(user("1+1"), says("2"), user("2+2"), says("4"))
		}},
		{name: "identical conversations in step", want: []string{"llm get llm", "llm get llm"}, play: func(r *rig) {
			r.chat(hello, get)
			r.chat(hello, get)
			r.chat(hello, get, got, says("Fine"))
			r.chat(hello, get, got, says("Fine"))
		}},
		{name: "one prompt, two replies", want: []string{"llm get llm", "llm put llm"}, play: func(r *rig) {
			put := calls("c", "put", "{}")
			r.chat(hello, get)
			r.chat(hello, put)
			r.chat(hello, get, got, says("Fine"))
			r.chat(hello, put, result("c", "ok"), says("Fine"))
		}},
		{name: "two agents", want: []string{"llm get?", "llm"}, play: func(r *rig) {
			r.chat(hello, get)
			r.identity.Agent = "other"
			r.chat(hello, get, got, says("Fine"))
		}},
		{name: "ids that the client rewrote", want: []string{"llm a b! llm"}, play: func(r *rig) {
			r.chat(hello, calls("", "a", "{}", "", "b", "{}"))
			r.chat(hello, calls("x", "a", "{}", "y", "b", "{}"), result("y", "Error: timeout"), result("x", "yes"), says("Half"))
		}},
		{name: "a moving cache marker", want: []string{"llm get llm llm"}, play: func(r *rig) {
			marked := func(m object) object {
				m = maps.Clone(m)
				m["content"] = []object{{"type": "text", "text": m["content"], "cache_control": object{"type": "ephemeral"}}}
				return m
			}
			r.chat(marked(hello), get)
			r.chat(hello, get, marked(got), says("Fine"))
			r.chat(hello, get, got, says("Fine"), marked(user("Bye")), says("Bye"))
		}},
		{name: "a handoff", want: []string{"llm get llm"}, changes: []step.ContextChange{step.ChangeSystemPrompt, step.ChangeTools}, play: func(r *rig) {
			r.chat(system("Triage"), hello, get)
			request := chatRequest(system("Billing"), hello, get, got)
			request["tools"] = []object{{"type": "function", "function": object{"name": "refund"}}}
			r.post(chatURL, request, chatReply(says("Fine")))
		}},
		{name: "memory put into the history", want: []string{"llm get llm"}, changes: []step.ContextChange{step.ChangeMemory}, play: func(r *rig) {
			r.chat(hello, get)
			r.chat(user("They like tea."), hello, get, got, says("Fine"))
		}},
		{name: "a summary before the last turn", want: []string{"llm get llm"}, changes: []step.ContextChange{step.ChangeCompacted}, play: func(r *rig) {
			r.chat(hello, get)
			r.chat(user("Summary: they said hello."), get, got, says("Fine"))
		}},
		{name: "a summary and nothing else", want: []string{"llm llm llm"}, changes: []step.ContextChange{step.ChangeCompacted}, play: func(r *rig) {
			r.converse(hello, says("Hi"), user("Summarize this conversation."), says("<summary>\n"+summary+"\n</summary>"))
			r.chat(user("This session continues an earlier one. Summary: "+summary+"\nGo on."), says("Going on"))
		}},
		{name: "a regenerated answer", want: []string{"llm get llm llm"}, play: func(r *rig) {
			r.converse(hello, get, got, says("Fine"))
			r.chat(hello, get, got, says("All fine"))
		}},
		{name: "an edited message", want: []string{"llm llm llm"}, play: func(r *rig) {
			r.converse(hello, says("Hi"), user("Tea?"), says("Yes"))
			r.chat(hello, says("Hi"), user("Coffee?"), says("No"))
		}},
		{name: "a sub-agent briefed by a tool call", want: []string{"llm task llm@1 get@1 llm@1 llm"}, play: func(r *rig) {
			task := calls("t", "task", `{"prompt":"Find out how the order is"}`)
			r.chat(system("Lead"), hello, task)
			r.converse(system("Helper"), user("Find out how the order is"), get, got, says("Fine"))
			r.chat(system("Lead"), hello, task, result("t", "Fine"), says("Fine"))
		}},
		{name: "sub-agents in an explicit run", want: []string{"llm task llm@1 llm@2 get@2 llm@2 llm"}, play: func(r *rig) {
			r.identity.Run = "session"
			task := calls("t", "task", "{}")
			r.chat(hello, task)
			r.chat(user("A title, please"), says("Greeting"))
			r.converse(user("Look"), get, got, says("Fine"))
			r.chat(hello, task, result("t", "Fine"), says("Fine"))
		}},
		{name: "the next request before the last reply has ended", want: []string{"llm get llm"}, play: func(r *rig) {
			first := r.ask(hello)
			first.Response(http.StatusOK, http.Header{}, r.tick())
			first.ResponseBody(encode(chatReply(get)), r.tick())
			r.chat(hello, get, got, says("Fine"))
			first.End(nil, r.tick())
		}},
		{name: "structured output through a forced tool", want: []string{"llm get"}, play: func(r *rig) {
			request := chatRequest(hello)
			request["tool_choice"] = object{"type": "function", "function": object{"name": "get"}}
			r.post(chatURL, request, chatReply(get))
		}},
		{name: "an empty reply", want: []string{"llm! llm"}, play: func(r *rig) {
			r.answer(r.ask(hello), http.StatusOK, "")
			r.chat(hello, says("Hi"))
		}},
		{name: "a reply that could not be read", want: []string{"llm get llm"}, play: func(r *rig) {
			r.answer(r.ask(hello), http.StatusOK, "<html>")
			r.chat(hello, get, got, says("Fine"))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, stitch.Config{})
			c.play(r)
			assert.Equal(t, c.changes, changes(&r.expect(c.want...)[0]))
		})
	}
}

func TestAFrameworksReminderIsNoUserTurn(t *testing.T) {
	r := newRig(t, stitch.Config{})
	messages := []object{user("Go")}
	for _, text := range []string{"<system-reminder>Be brief.</system-reminder>", "Keep going.", "Keep going.", "No, stop!"} {
		messages = append(messages, calls("c", "get", "{}"), result("c", "fine"), user(text))
	}
	r.converse(append(messages, says("Stopped"))...)
	steps := r.runs()[0].Steps
	assert.Equal(t, []bool{false, true, false, true}, []bool{steps[2].NewTurn, steps[4].NewTurn, steps[6].NewTurn, steps[8].NewTurn})
}

func TestEachAttemptIsAStep(t *testing.T) {
	r := newRig(t, stitch.Config{})
	history := []object{user("Hello"), calls("c", "get", "{}"), result("c", "fine")}
	r.answer(r.ask(history[0]), http.StatusTooManyRequests, `{"error":{"message":"slow down"}}`)
	r.chat(history[:2]...)
	r.ask(history...).End(errors.New("connection reset"), r.tick())
	abandoned := r.ask(history...)
	r.header.Set("X-Stainless-Retry-Count", "2")
	r.chat(append(history, says("Fine"))...)
	abandoned.End(traffic.ErrClientGone, r.tick())

	var got []string
	for _, s := range r.expect("llm! llm get llm! llm! llm")[0].Steps {
		got = append(got, fmt.Sprint(s.ErrorType, "/", s.Retry, "/", s.NewTurn))
	}
	assert.Equal(t, []string{"429/false/true", "/true/false", "/false/false", "connection/false/false", "cancelled/true/false", "/true/false"}, got)
}

func TestHistoryFirstSeenMidConversationIsContext(t *testing.T) {
	r := newRig(t, stitch.Config{})
	r.chat(user("Hello"), calls("c", "get", "{}"), result("c", "Error: no"), user("Well?"), says("It failed"))
	run := r.expect("llm")[0]
	assert.Len(t, run.Context, 3)
	assert.Equal(t, []step.Message{{Role: step.RoleUser, Text: "Well?"}}, run.Steps[0].Input)
}

func response(id string, output ...object) object {
	return object{"id": id, "object": "response", "status": "completed", "output": output}
}

var (
	functionCall   = object{"type": "function_call", "call_id": "call_0", "name": "get", "arguments": "{}"}
	functionOutput = []object{{"type": "function_call_output", "call_id": "call_0", "output": "fine"}}
)

func TestHistoryThatTheProviderKeeps(t *testing.T) {
	for field, reference := range map[string]func(string) string{
		"previous_response_id": func(name string) string { return "resp_" + name },
		"conversation":         func(name string) string { return "conv_" + name },
	} {
		t.Run(field, func(t *testing.T) {
			r := newRig(t, stitch.Config{})
			for _, name := range []string{"a", "b"} {
				request := object{"model": "m", "input": "Hello", "instructions": "Help"}
				if field == "conversation" {
					request[field] = reference(name)
				}
				r.post(responsesURL, request, response("resp_"+name, functionCall))
			}
			second := object{"model": "m", "input": functionOutput, field: reference("a")}
			r.answer(r.send(http.MethodPost, responsesURL, second), http.StatusBadGateway, "")
			r.post(responsesURL, second, response("resp_c"))
			assert.Empty(t, changes(&r.expect("llm get llm! llm", "llm get?")[0]))
		})
	}
}

func TestAnthropicThreads(t *testing.T) {
	const address = "https://api.anthropic.com/v1/messages"
	reply := func(id string, block object) object {
		return object{"type": "message", "id": id, "content": []object{block}, "stop_reason": "end_turn"}
	}
	r := newRig(t, stitch.Config{})
	for _, id := range []string{"msg_a", "msg_b"} {
		r.post(address, object{"model": "m", "system": "Help", "messages": []object{user("Hello")}, "thread": object{"type": "create"}},
			reply(id, object{"type": "tool_use", "id": "t", "name": "get", "input": object{}}))
	}
	r.post(address, object{
		"model": "m", "thread": object{"type": "continue", "previous_message_id": "msg_a"},
		"messages": []object{{"role": "user", "content": []object{{"type": "tool_result", "tool_use_id": "t", "content": "open"}}}},
	}, reply("msg_c", object{"type": "text", "text": "Done"}))
	assert.Empty(t, changes(&r.expect("llm get llm", "llm get?")[0]))
}

func TestARejectedAnswerIsNoNewTurn(t *testing.T) {
	r := newRig(t, stitch.Config{})
	r.converse(user("Hello"), says("Hi"), user("Your previous response failed the application's validation: no JSON"), says("{}"))
	assert.False(t, r.expect("llm llm")[0].Steps[1].NewTurn)
}

func TestAHandoffNoteIsNotTheUsers(t *testing.T) {
	r := newRig(t, stitch.Config{})
	r.Open("run", step.Labels{})
	r.identity.Run = "run"
	r.chat(system("Greet"), user("Hello"), calls("a", "transfer_to_clerk", "{}"))
	r.chat(system("Look up"), user("Hello"), user("Transferred to clerk."), says("Done"))
	steps := r.expect("llm transfer_to_clerk llm")[0].Steps
	assert.Equal(t, "Transferred to clerk.", steps[1].Result)
	assert.False(t, steps[2].NewTurn)
}

func TestTurnsOverAWebSocket(t *testing.T) {
	r := newRig(t, stitch.Config{})
	r.header.Set("Upgrade", "websocket")
	x := r.send(http.MethodGet, responsesURL, nil)
	x.Response(http.StatusSwitchingProtocols, http.Header{}, r.tick())
	say := func(fromClient bool, message object) { x.Message(fromClient, encode(message), r.tick()) }
	say(true, object{"type": "response.create", "model": "m", "input": "Hello"})
	say(false, object{"type": "response.completed", "response": response("resp_1", functionCall)})
	say(true, object{"type": "response.create", "model": "m", "input": functionOutput, "previous_response_id": "resp_1"})
	say(false, object{"type": "response.output_text.delta", "delta": "It is"})
	x.End(nil, r.tick())

	steps := r.expect("llm get llm!")[0].Steps
	assert.Positive(t, steps[0].FirstChunkSeconds)
	assert.Equal(t, "It is", steps[2].Text)
}

func TestABackgroundResponseIsOneStep(t *testing.T) {
	r := newRig(t, stitch.Config{})
	queued := object{"id": "resp_1", "object": "response", "status": "queued"}
	r.post(responsesURL, object{"model": "m", "input": "Hello", "background": true}, queued)
	for _, reply := range []object{queued, response("resp_1", functionCall), response("resp_1", functionCall)} {
		r.answer(r.send(http.MethodGet, responsesURL+"/resp_1", nil), http.StatusOK, reply)
	}
	r.post(responsesURL, object{"model": "m", "input": functionOutput, "previous_response_id": "resp_1"}, response("resp_2"))
	r.expect("llm get llm")
}

func TestEmbeddings(t *testing.T) {
	r := newRig(t, stitch.Config{})
	embed := func() {
		r.post("https://model.test/v1/embeddings", object{"model": "e", "input": "tea"}, object{"data": []object{}, "usage": object{"prompt_tokens": 1}})
	}
	embed()
	embed()
	history := []object{user("Hello"), calls("c", "search", "{}"), result("c", "fine"), says("Fine")}
	r.chat(history[:2]...)
	embed()
	r.chat(history...)
	assert.Equal(t, "embeddings", r.expect("llm llm", "llm search llm llm")[1].Steps[2].Operation)
}
