package step

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var failures = []string{
	"Error: no such customer", "ERROR:\nThe file exists.", "[ERROR] disk full", "Error 403: forbidden", "error", "Error - try later", "Fatal error: out of memory",
	"fatal: not a git repository", "panic: index out of range", "❌ Error: no key", "Failed to connect to the database", "Error code: 429 - slow down",
	"An error occurred while running the tool. Please try again. Error: down",
	"Tool 'forecast' failed after 1 attempt with ValueError: down. Please try again.",
	"Error: ValueError('down')\n Please fix your mistakes.", "ValueError('down')", "Observation: Error: down",
	"Error executing tool lookUp: no row", "Call id: call_1\nError:\nCode execution failed at line 2",
	"The date is in the past\n\nFix the errors and try again.", "<tool_use_error>File has not been read</tool_use_error>",
	"get_order() got an unexpected keyword argument 'id'", "get_order() missing 1 required positional argument: 'id'",
	"MCP error -32602: Invalid params", "2 validation errors for lookupArguments\nid\n  Field required",
	"java.lang.NullPointerException: x is null", "requests.exceptions.ReadTimeout: read timed out", "TypeError [ERR_INVALID_ARG_TYPE]: bad",
	"Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 1",
	"python a.py\r\nloading\r\nTraceback (most recent call last):\r\n  File \"a.py\"\r\nOSError: full",
	"Exit code 2\nno rule", "building\n[Command finished with exit code 1]", "Process exited with code 137", "bash: foo: command not found",
	"cat: a.txt: No such file or directory", "HTTP 503", "HTTP/1.1 404 Not Found\nserver: x", "502 Bad Gateway", "404 Client Error: Not Found for url: x",
	"Request timed out after 30 seconds", "Permission denied", "Rate limit exceeded. Retry in 3s.", "Unable to reach the server.",
	"The result of the last command is:\n Failure: too much output",
	`{"error":"down"}`, `{"error":true,"message":"x"}`, `{"ok":false}`, `{"isError":true,"content":[]}`, `{"errors":[{"message":"x"}],"data":null}`,
	`{"status":"error","message":"x"}`, `{"status":"failed","reason":"x"}`, `{"code":500,"msg":"x"}`, `{"statusCode":404,"body":"x"}`, `{"errcode":40013,"errmsg":"x"}`,
	`{"jsonrpc":"2.0","id":1,"error":{"code":-32000}}`, `{"exit_code":1,"stdout":""}`, `{"id":"N7","error":"not found"}`, `{"result":"Error: down"}`,
	`{"errorMessage":"x","errorType":"E"}`, `{'error': 'down'}`, `{'success': False}`, `"Error: down"`, `[{"type":"text","text":"Error executing tool x: y"}]`,
	"错误：服务超时", "查询失败：数据库连接超时", "请求超时", "【错误】没有权限", "工具调用失败，请重试", "无法连接到服务器", "系统繁忙，请稍后再试", "调用失败: 503",
}

var successes = []string{
	"", "ok", "[]", "404", "500 items found", "No errors found.", "0 errors, 2 warnings", "Errors: 0", "Failed: 0, passed: 12", "Failed: 2, passed: 12", "Error: none",
	"Error handling in Go: a guide", "Error rate: 0.2%", "Error budget remaining: 40%", "Error 404 explained", "Timeout: 30s", "ReadTimeout: 5",
	"Exception handling is described in chapter 4.", "ValueError is raised when the value is wrong.", "404 Not Found is the status of a missing page.",
	"How to fix it\nError: ENOENT appears when the file is missing.\nCreate it.", "ERROR: disk full\nINFO: cleaned up\nINFO: resumed",
	"Example:\nTraceback (most recent call last):\n  File \"a.py\"\nKeyError: 1\nTo fix this, check the key.",
	"error: old news\nExit code: 0", "Exit code 1 means a general error.", "Failure analysis report, 2026", "No results found.",
	"Review: the upload failed twice but support was great.", "Not ready, try again later", "Invalid coupons: 3", "Failed payments: 4",
	`{"error":null}`, `{"error":""}`, `{"error":false}`, `{"error":0.03}`, `{"errors":[],"data":1}`, `{"error":{}}`, `{"error":{"code":0,"message":"ok"}}`, `{"code":0,"msg":"ok"}`,
	`{"code":200,"message":"ok"}`, `{"code":404,"name":"Room 404"}`, `{"success":true,"errors":["row 3 skipped"]}`, `{"id":"P1","status":"failed"}`, `{"payment":"P1","status":"failed"}`,
	`{"id":"J1","state":"failed","error":"disk full"}`, `{"level":"error","error":"x"}`, `[{"error":"x"},{"error":"y"}]`, `{"logs":[{"error":"x"}]}`, `{"exit_code":0,"error":"warning"}`,
	`{"title":"Error: app crashes","author":"bo"}`, `{'error': None, 'n': 1}`,
	"错误率：0.2%", "常见错误：忘记保存", "失败：0，成功：12", "没有错误", "一切正常，无异常", "如何处理支付失败：先检查余额", "订单状态：支付失败", "失败原因分析报告",
}

func TestLooksFailed(t *testing.T) {
	for _, result := range failures {
		assert.True(t, LooksFailed(result), result)
	}
	for _, result := range successes {
		assert.False(t, LooksFailed(result), result)
	}
}

func TestLooksPending(t *testing.T) {
	for result, want := range map[string]bool{
		`{"status": "pending"}`: true, `{"job":{"state":"IN_PROGRESS"}}`: true, `{"done": false}`: true, "queued": true, "任务处理中": true,
		`{"status":"done"}`: false, `{"sport":"running"}`: false, strings.Repeat("A page about running shoes. ", 9): false,
	} {
		assert.Equal(t, want, LooksPending(result), result)
	}
}

func FuzzResultScanners(f *testing.F) {
	for _, result := range append(failures, successes...) {
		f.Add(result)
	}
	f.Fuzz(func(t *testing.T, result string) {
		LooksFailed(result)
		LooksPending(result)
		assert.LessOrEqual(t, len(AppendMasked(nil, result)), len(result))
	})
}

func BenchmarkResultScanners(b *testing.B) {
	tool := Tool{Arguments: []byte(`{"id":"N7"}`), Result: `{"rows":[` + strings.Repeat(`{"id":"N7","name":"A chair of oak","price":40.5,"at":"2026-01-01T10:00:00Z"},`, 200) + `0]}`}
	b.SetBytes(int64(len(tool.Result)))
	for b.Loop() {
		LooksFailed(tool.Result)
		tool.Fingerprint([]byte("key"))
	}
}
