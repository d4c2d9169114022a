package step

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// edge is how much of a result's start and end is read. A failure announces
	// itself there; what lies between is the tool's data.
	edge = 320
	// oneLiner is the longest result that is read as a single statement.
	oneLiner = 160
)

// LooksFailed reports whether a tool's result says that the call failed, in the
// words that frameworks, runtimes and APIs use in English or Chinese. A document
// that merely mentions an error is no failure.
func LooksFailed(result string) bool {
	return looksFailed(result, maxWrappers)
}

func looksFailed(text string, wrappers int) bool {
	text = strings.TrimSpace(text)
	if text == "" {
		return false
	}
	if failed, isJSON := jsonFailed(text, wrappers); isJSON {
		return failed
	}
	head := strings.ToLower(text[:min(len(text), edge)])
	tail := strings.ToLower(text[max(0, len(text)-edge):])
	if code, ok := exitCode(head, tail); ok {
		return code != 0
	}
	if isLog(head) {
		return false
	}
	line, rest, _ := strings.Cut(head, "\n")
	if line = strings.TrimSpace(line); opensWithFailure(text, head) || len(text) <= oneLiner && rest == "" && statesFailure(line) {
		return true
	}
	// A wrapper's preamble, such as "The tool returned:", may stand before the result.
	if wrappers > 0 && isPreamble(line) {
		_, body, _ := strings.Cut(text, "\n")
		return looksFailed(body, wrappers-1)
	}
	return endsInCrash(text, tail)
}

var failureOpenings = []string{
	"an error occurred", "an error has occurred", "an exception occurred", "an unexpected error", "there was an error",
	"traceback (most recent call last)", "exception in thread", "unhandled exception", "uncaught exception", "uncaught error",
	"tool_use_error>", "tool execution failed", "tool call failed", "tool failed", "tool error", "tool not found", "unknown tool",
	"code execution failed", "execution failed", "command failed", "command timed out", "mcp error", "failed to ",
	"request failed", "operation failed", "validation failed", "authentication failed", "i encountered an error",
	"encountered error", "received tool input did not match", "invalid json input", "invalid tool", "input validation error",
	"rpc error:", "npm err!", "npm error ", "curl: (", "segmentation fault",
	"发生错误", "发生异常", "出现错误", "出现异常", "出错了", "工具调用失败", "工具执行失败", "执行工具时出错", "调用工具时出错",
}

// Labels announce a failure when a colon follows them.
var failureLabels = []string{
	"error", "err", "exception", "failure", "failed", "fatal", "panic", "timeout", "denied", "forbidden", "unauthorized",
	"not found", "permission denied", "access denied", "bad request", "错误", "异常", "失败", "出错", "报错", "超时", "錯誤", "失敗",
}

var labelQualifiers = []string{"fatal ", "internal ", "server ", "api ", "http ", "network ", "connection ", "database ", "validation ", "runtime ", "syntax ", "unexpected ", "client ", "sql ", "execution "}

func opensWithFailure(text, head string) bool {
	head = strings.TrimLeft(head, "[<(【*❌⚠️✗ ")
	for _, lead := range []string{"observation:", "result:", "output:", "stderr:"} {
		head = strings.TrimSpace(strings.TrimPrefix(head, lead))
	}
	if hasAnyPrefix(head, failureOpenings) {
		return !strings.HasPrefix(head, "failed to ") || len(text) < 4*edge
	}
	line, _, _ := strings.Cut(head, "\n")
	return labelled(line) || errorClause(line) || isException(text) || httpFailure(line) || frameworkSentence(line) || chineseLabel(line)
}

// labelled recognises "Error: …", "[ERROR] …" and "Error 404: …", but not "Failed: 0".
func labelled(line string) bool {
	for _, q := range labelQualifiers {
		line = strings.TrimPrefix(line, q)
	}
	for _, label := range failureLabels {
		rest, ok := strings.CutPrefix(line, label)
		if !ok {
			continue
		}
		rest = strings.TrimSpace(rest)
		if label == "error" {
			rest = strings.TrimLeft(strings.TrimPrefix(rest, "code"), "0123456789 ")
		}
		if rest == "" || rest == "." {
			return true
		}
		for _, mark := range []string{":", "：", "]", "】", ">", "!", "！", "- ", "(", "["} {
			if reason, ok := strings.CutPrefix(rest, mark); ok {
				return !isNothing(reason) && (label != "timeout" || !startsWithDigit(strings.TrimSpace(reason)))
			}
		}
	}
	return false
}

// isNothing recognises the values with which a report says that nothing went wrong, or only counts.
func isNothing(value string) bool {
	value = strings.TrimSpace(value)
	word := value
	if end := strings.IndexAny(value, " ,;，；条个次"); end >= 0 {
		word = value[:end]
	}
	if n, err := strconv.ParseFloat(strings.TrimSuffix(word, "%"), 64); err == nil {
		return n >= 0 && n < 100 && (n == 0 || !strings.HasPrefix(value[len(word):], " "))
	}
	return slices.Contains([]string{"none", "null", "nil", "<nil>", "false", "no", "n/a", "[]", "ok", "无"}, strings.TrimSuffix(value, "."))
}

// errorClause recognises "Error executing tool …" and "Error while …", but not "Error handling guide".
func errorClause(line string) bool {
	rest, ok := strings.CutPrefix(line, "error ")
	if !ok {
		return false
	}
	word, _, _ := strings.Cut(rest, " ")
	switch word {
	case "while", "when", "during", "occurred", "response":
		return true
	case "in", "from", "on", "at", "with":
		return strings.Contains(rest, ":")
	case "handling", "reporting", "logging", "tracking", "monitoring", "correcting", "checking", "budgeting":
		return false
	}
	return strings.HasSuffix(word, "ing")
}

// isException recognises "ValueError: …", "ValueError('…')" and "java.io.IOException: …".
func isException(text string) bool {
	end := 0
	for end < len(text) && end < edge && (isWordByte(text[end]) || text[end] == '.') {
		end++
	}
	name, rest := text[:end], text[end:]
	if name == "Error" || !hasAnySuffix(name, []string{"Error", "Exception", "Timeout", "NotFound", "DoesNotExist"}) {
		return false
	}
	if class := name[strings.LastIndexByte(name, '.')+1:]; class[0] < 'A' || class[0] > 'Z' {
		return false
	}
	if reason, ok := strings.CutPrefix(rest, ":"); ok {
		return !strings.HasSuffix(name, "Timeout") || !startsWithDigit(strings.TrimSpace(reason))
	}
	return rest == "" || rest[0] == '(' || strings.HasPrefix(rest, " [")
}

var httpReasons = []string{
	"bad request", "unauthorized", "forbidden", "not found", "method not allowed", "request timeout", "conflict", "unprocessable",
	"too many requests", "internal server error", "bad gateway", "service unavailable", "gateway timeout", "gateway time-out",
	"client error", "server error",
}

// httpFailure recognises "HTTP 503", "HTTP/1.1 404 Not Found" and "500 Internal Server Error".
func httpFailure(line string) bool {
	rest := line
	for _, word := range []string{"http/1.0", "http/1.1", "http/2", "http", "error", "status", "code", ":"} {
		rest = strings.TrimLeft(strings.TrimPrefix(rest, word), " _")
	}
	if len(rest) < 3 || rest[0] != '4' && rest[0] != '5' || !isDigit(rest[1]) || !isDigit(rest[2]) {
		return false
	}
	named, after := len(rest) < len(line), strings.TrimLeft(rest[3:], " :-(")
	for _, reason := range httpReasons {
		if more, ok := strings.CutPrefix(after, reason); ok {
			return !hasAnyPrefix(more, []string{" is ", " means ", " errors", " explained", " page"})
		}
	}
	return named && (after == "" || rest[3] == ':' || strings.HasPrefix(after, "from ") || strings.HasPrefix(after, "error"))
}

// frameworkSentence recognises the sentences that name the tool before saying that it failed.
func frameworkSentence(line string) bool {
	if hasAnyPrefix(line, []string{"tool ", "function ", "command ", "the tool ", "call to "}) {
		return containsAny(line[:min(len(line), 100)], []string{" failed after", " failed with", " failed:", " raised ", " timed out", " not found", " does not exist", " returned an error", " returned: error"})
	}
	first, rest, _ := strings.Cut(line, " ")
	if strings.HasSuffix(first, "()") { // Python's TypeError, without its name
		return hasAnyPrefix(rest, []string{"got an unexpected keyword", "got multiple values"}) ||
			strings.HasPrefix(rest, "missing ") && strings.Contains(rest, " required ")
	}
	return startsWithDigit(first) && hasAnyPrefix(rest, []string{"validation error for", "validation errors for", "validation error:", "validation errors:"})
}

// chineseLabel recognises a short first clause such as "查询失败：" or "连接超时，".
func chineseLabel(line string) bool {
	end := strings.IndexAny(line, ":：,，。!！(（")
	clause, reason := line, ""
	if end >= 0 {
		clause, reason = line[:end], strings.TrimLeft(line[end:], ":：")
	}
	const longest = 12 * len("字")
	if len(clause) > longest || containsAny(clause, []string{"无", "没有", "未", "如何", "如果", "若", "常见", "怎", "状态", "的", "次"}) {
		return false
	}
	return hasAnySuffix(strings.TrimSpace(clause), []string{"失败", "出错", "错误", "超时", "异常", "不可用", "失敗", "錯誤"}) && !isNothing(reason)
}

var (
	statementOpenings = []string{
		"unable to ", "could not ", "couldn't ", "cannot ", "can't ", "invalid ", "missing required", "no such ", "permission denied",
		"access denied", "connection refused", "connection reset", "rate limit exceeded", "rate limited", "too many requests", "timed out",
		"service unavailable", "internal server error", "bad gateway", "quota exceeded", "context deadline exceeded", "something went wrong",
		"econnre", "etimedout", "enoent", "eacces", "无法", "权限不足", "没有权限", "无权", "拒绝访问", "参数无效", "系统繁忙", "服务繁忙", "请求过于频繁",
	}
	statementEndings = []string{
		" timed out", "command not found", "no such file or directory", ": permission denied", "connection refused",
		"service unavailable", "temporarily unavailable", "rate limit exceeded", "try again later", "请稍后重试", "请稍后再试",
	}
)

// statesFailure reads a result that is one short line.
func statesFailure(line string) bool {
	line = strings.TrimRight(line, ".!。！")
	for _, apology := range []string{"sorry, ", "oops, ", "oops! ", "抱歉，"} {
		line = strings.TrimPrefix(line, apology)
	}
	if _, value, ok := strings.Cut(line, ":"); ok && isNothing(value) || containsAny(line, []string{"pending", "running", "in progress", "not ready", "处理中"}) {
		return false
	}
	return hasAnyPrefix(line, statementOpenings) || hasAnySuffix(line, statementEndings) ||
		hasAnyPrefix(line, []string{"request timed out", "connection timed out", "operation timed out"})
}

// exitCode finds the exit code that a shell tool reports on its first or last line.
func exitCode(head, tail string) (code int, found bool) {
	first, _, _ := strings.Cut(head, "\n")
	for _, line := range []string{tail[strings.LastIndexByte(tail, '\n')+1:], first} {
		if !strings.Contains(line, "exit") && !strings.Contains(line, "return") && !strings.Contains(line, "退出码") {
			continue
		}
		for _, words := range []string{"exit code", "exit_code", "exitcode", "exit status", "exited with code", "exited with status", "return code", "returncode", "退出码"} {
			before, rest, ok := strings.Cut(line, words)
			before = strings.TrimLeft(before, "[(< ")
			if !ok || before != "" && !hasAnyPrefix(before, []string{"command", "process", "the command", "script", "error", "failed", "命令"}) {
				continue
			}
			rest = strings.TrimLeft(rest, " :=：>")
			number := rest[:len(rest)-len(strings.TrimLeft(rest, "-0123456789"))]
			if n, err := strconv.Atoi(number); err == nil && !hasAnyPrefix(rest[len(number):], []string{" means", " is ", " indicates"}) {
				return n, true
			}
		}
	}
	return 0, false
}

// isLog recognises a log excerpt by a later line of a milder level.
func isLog(head string) bool {
	return containsAny(head, []string{"\ninfo", "\n[info", "\nwarn ", "\nwarn:", "\n[warn", "\ndebug", "\n[debug", " info "})
}

func isPreamble(line string) bool {
	return strings.HasSuffix(line, ":") && containsAny(line, []string{"result", "output", "observation", "returned"}) && !strings.Contains(line, "/") ||
		strings.HasPrefix(line, "call id:")
}

// endsInCrash recognises output whose last words are a traceback, a shell's complaint or a framework's request to retry.
func endsInCrash(text, tail string) bool {
	if hasAnySuffix(tail, []string{"fix the errors and try again.", "please fix your mistakes.", ": command not found"}) {
		return true
	}
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return isException(last) && strings.Contains(text, "\nTraceback (most recent call last)") && !startsWithDigit(text)
}
