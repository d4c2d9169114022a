package mcp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/wirescore/wirescore/proxy/internal/rawjson"
	"github.com/wirescore/wirescore/step"
)

// maxElicitations bounds the questions that are kept for one call.
const maxElicitations = 256

// Call is one logical tool call, however many requests it took.
type Call struct {
	step.Step
	// TraceParent is the W3C trace context in the request's _meta.
	TraceParent string
	// Channel is that of the first request.
	Channel any

	// exchange is the channel of the latest request.
	exchange any
	// asked maps the keys of unanswered questions to their place in Elicitations.
	asked map[string]int
	// answered holds a task's keys, which polls may list for a while after their answer.
	answered              []string
	requestState, taskID  string
	awaitsInput, finished bool
}

func callArguments(v value) json.RawMessage {
	if !v.Exists() {
		return json.RawMessage("{}")
	}
	if valid := v.Copy(); valid != nil {
		return valid
	}
	return json.RawMessage(rawjson.Quote(v.String()))
}

// receive reads the response to one of the call's requests, and reports whether that ended the call.
func (c *Call) receive(r request, e envelope, at time.Time) bool {
	switch r.method {
	case methodElicit:
		c.answer(r.id, e.result)
	case methodCallTool, "tasks/result":
		return c.outcome(e, at)
	case "tasks/get":
		if e.problem.Exists() {
			// The task is unknown or has expired, unless the fault is the server's own.
			return string(e.problem.Get("code")) == "-32602" && c.outcome(e, at)
		}
		return c.followTask(e.result, at)
	case "tasks/cancel":
		if !e.problem.Exists() {
			c.cancel("")
			return true
		}
	}
	return false
}

func (c *Call) outcome(e envelope, at time.Time) bool {
	c.End = time.Time{}
	if e.problem.Exists() {
		c.protocolError(e.problem)
		return true
	}
	switch kind, task := e.result.Get("resultType"), e.result.Get("task"); {
	case kind.Is("input_required"):
		c.awaitsInput, c.requestState = true, e.result.Get("requestState").String()
		c.askAll(e.result.Get("inputRequests"))
		return false
	case task.Get("taskId").Exists():
		return c.followTask(task, at)
	case kind.Is("task"):
		return c.followTask(e.result, at)
	}
	c.complete(e.result)
	return true
}

// followTask reads a task's state, and reports whether that ended the call.
func (c *Call) followTask(task value, at time.Time) bool {
	c.taskID = cmp.Or(c.taskID, task.Get("taskId").String())
	status, note := task.Get("status"), task.Get("statusMessage").String()
	switch result, problem := task.Get("result"), task.Get("error"); {
	case problem.IsObject():
		c.protocolError(problem)
	case result.IsObject():
		c.complete(result)
	case status.Is("cancelled"):
		c.cancel(note)
	case status.Is("failed"):
		// In 2025-11-25 the outcome takes another request, which the client may never send.
		c.fail("tool_error", step.FailedByFlag, cmp.Or(note, "the task failed"))
		c.End = at
		return false
	case status.Is("completed"):
		c.Status, c.End = step.StatusOK, at
		return false
	default:
		c.askAll(task.Get("inputRequests"))
		return false
	}
	return true
}

func (c *Call) complete(result value) {
	text, structured := resultText(result.Get("content")), result.Get("structuredContent").Copy()
	c.Status, c.ErrorType, c.Error, c.FailedBy = step.StatusOK, "", "", ""
	c.Result = cmp.Or(text, string(structured), result.Get("toolResult").String())
	if structured != nil && c.Result != string(structured) && !sameJSON(callArguments(rawjson.Parse([]byte(text))), structured) {
		c.Structured = structured
	}
	if result.Get("isError").True() {
		c.fail("tool_error", step.FailedByFlag, c.Result)
	}
}

func sameJSON(a, b json.RawMessage) bool {
	return string(step.CanonicalArguments(a)) == string(step.CanonicalArguments(b))
}

func (c *Call) protocolError(problem value) {
	code := "error"
	if _, ok := problem.Get("code").Int(); ok {
		code = problem.Get("code").String()
	}
	message := cmp.Or(problem.Get("message").String(), problem.String())
	if detail := problem.Get("data"); len(detail.Inner()) > 0 {
		message += ": " + detail.String()
	}
	// A server can refuse a call until the user has visited a URL.
	for question := range problem.Get("data", "elicitations").Items() {
		c.ask(question.Get("elicitationId").String(), question)
	}
	c.fail(code, step.FailedByProtocol, message)
}

func (c *Call) fail(errorType string, sign step.FailureSign, message string) {
	c.Status, c.ErrorType, c.FailedBy = step.StatusError, errorType, sign
	c.Error, c.Result = message, message
}

func (c *Call) cancel(reason string) {
	c.Status, c.ErrorType, c.Error = step.StatusUnanswered, "cancelled", reason
}

// ask records a question once, although every poll of a task repeats it.
func (c *Call) ask(key string, params value) {
	if _, open := c.asked[key]; open || slices.Contains(c.answered, key) || len(c.Elicitations) >= maxElicitations {
		return
	}
	if c.asked == nil {
		c.asked = map[string]int{}
	}
	c.asked[key] = len(c.Elicitations)
	c.Elicitations = append(c.Elicitations, step.Elicitation{Message: params.Get("message").String()})
}

func (c *Call) answer(key string, result value) {
	if i, open := c.asked[key]; open {
		delete(c.asked, key)
		if c.taskID != "" {
			c.answered = append(c.answered, key)
		}
		c.Elicitations[i].Action, c.Elicitations[i].Content = result.Get("action").String(), result.Get("content").Copy()
	}
}

func (c *Call) askAll(requests value) {
	for key, request := range requests.Fields() {
		if request.Get("method").String() == methodElicit {
			c.ask(rawjson.Unescape(key), request.Get("params"))
		}
	}
}

func (c *Call) answerAll(responses value) {
	for key, response := range responses.Fields() {
		c.answer(rawjson.Unescape(key), response)
	}
}

// resultText joins content blocks, with a placeholder for each binary one.
func resultText(content value) string {
	var lines []string
	for block := range content.Each() {
		switch kind := block.Get("type").String(); kind {
		case "text":
			lines = append(lines, block.Get("text").String())
		case "image", "audio":
			lines = append(lines, "["+kind+"]")
		case "resource":
			resource := block.Get("resource")
			lines = append(lines, cmp.Or(resource.Get("text").String(), "[file "+resource.Get("uri").String()+"]"))
		case "resource_link":
			lines = append(lines, block.Get("uri").String())
		default:
			lines = append(lines, block.String())
		}
	}
	return strings.Join(lines, "\n")
}
