package step

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxWrappers bounds how many layers of wrapping are opened to reach a result.
const maxWrappers = 3

// jsonFailed reads a result that is JSON, or the way Python prints a dictionary.
func jsonFailed(text string, wrappers int) (failed, isJSON bool) {
	switch last := text[len(text)-1]; {
	case strings.HasPrefix(text, "{'") && last == '}':
		if len(text) > 4*edge {
			return false, true
		}
		asJSON := strings.NewReplacer("'", `"`, `"`, "'", ": True", ": true", ": False", ": false", ": None", ": null").Replace(text)
		return objectFailed(gjson.Parse(asJSON), wrappers), true
	case text[0] == '{' && last == '}':
		return objectFailed(gjson.Parse(text), wrappers), true
	case text[0] == '"' && last == '"':
		return wrappers > 0 && looksFailed(gjson.Parse(text).Str, wrappers-1), true
	case text[0] == '[' && last == ']' && (len(text) == 2 || strings.ContainsRune("{[\" \n", rune(text[1]))):
		return blockFailed(text, wrappers), true
	}
	return false, false
}

// blockFailed opens a list of MCP content blocks. Any other list is data.
func blockFailed(list string, wrappers int) bool {
	if wrappers == 0 || !strings.Contains(list[:min(len(list), edge)], `"text"`) {
		return false
	}
	block := gjson.Get(list, "0")
	return block.Get("type").Str == "text" && looksFailed(block.Get("text").Str, wrappers-1)
}

// envelope is what the top-level keys of an object say about the call.
type envelope struct {
	denied, affirmed bool // an explicit flag or code
	hasError         bool
	hasID, isLog     bool
	errorCode        bool
	status           string
	dataKeys         int
	payload          gjson.Result
}

func objectFailed(object gjson.Result, wrappers int) bool {
	var e envelope
	object.ForEach(func(key, value gjson.Result) bool {
		e.read(foldKey(key.Str), value)
		return !e.denied
	})
	// A record of something that failed, such as a job or a payment, was fetched successfully.
	isRecord := e.isLog || e.dataKeys > 3 || e.hasID && e.status != "" && e.status != "error"
	switch {
	case e.denied:
		return true
	case e.affirmed || isRecord:
		return false
	case e.hasError || e.status == "error":
		return true
	case e.dataKeys > 0 || e.hasID:
		return false
	case e.errorCode, slices.Contains([]string{"failed", "failure", "fail", "timeout", "失败", "错误"}, e.status):
		return true
	case e.payload.Type == gjson.String:
		return wrappers > 0 && looksFailed(e.payload.Str, wrappers-1)
	}
	return wrappers > 0 && looksFailed(e.payload.Raw, wrappers-1)
}

func (e *envelope) read(key string, value gjson.Result) {
	switch key {
	case "success", "ok", "succeeded", "成功":
		e.denied, e.affirmed = value.Type == gjson.False, e.affirmed || value.Type == gjson.True
	case "iserror":
		e.denied = value.Type == gjson.True
	case "exitcode", "returncode", "errcode":
		e.denied, e.affirmed = value.Num != 0, e.affirmed || value.Raw == "0"
	case "error", "errors", "err", "exception", "errormessage", "errormsg", "traceback", "错误", "错误信息":
		e.hasError = e.hasError || saysSomething(value)
	case "status", "state", "statuscode", "httpstatus", "code", "errorcode", "type", "状态":
		e.readStatus(key, value)
	case "message", "msg", "errmsg", "detail", "details", "reason":
		if !e.payload.Exists() {
			e.payload = value
		}
	case "result", "output", "content", "response", "text", "body":
		e.payload = value
	case "id":
		e.hasID = true
	case "level", "severity":
		e.isLog = true
	case "jsonrpc", "requestid", "traceid", "timestamp", "retryable", "retryafter", "hint", "path", "title", "headers":
	default:
		if value.Type != gjson.Null {
			e.dataKeys++
		}
	}
}

func (e *envelope) readStatus(key string, value gjson.Result) {
	word := strings.ToLower(value.Str)
	switch {
	case value.Type == gjson.Number:
		e.errorCode = e.errorCode || value.Num < 0 || value.Num >= 400 && value.Num < 600 || key == "errorcode" && value.Num != 0
	case key == "errorcode":
		e.errorCode = saysSomething(value)
	case key == "type" || key == "code":
		e.hasError = e.hasError || word == "error"
	case word == "ok" || word == "success":
		e.affirmed = true
	default:
		e.status = word
	}
}

// saysSomething is false for the empty values that fill an error field when all went well.
func saysSomething(value gjson.Result) bool {
	switch value.Type {
	case gjson.String:
		return value.Str != "" && !isNothing(strings.ToLower(value.Str))
	case gjson.JSON:
		return len(value.Raw) > 2 && strings.TrimSpace(value.Raw[1:len(value.Raw)-1]) != "" && value.Get("code").Raw != "0"
	default:
		return value.Type == gjson.True
	}
}
