package step

import "strings"

var (
	// ongoing words mean that work is under way wherever they stand in a short result.
	ongoing = []string{
		"in progress", "in_progress", "inprogress", "in-progress", "not ready", "not yet", "not finished", "still running", "still processing",
		"please wait", "check back", "try again in", "no new ", "处理中", "进行中", "运行中", "排队中", "等待中", "执行中", "生成中", "构建中", "部署中", "尚未完成", "未完成", "请稍候", "正在",
	}
	// states mean so as the value of a status, or as nearly all of a result.
	states = []string{
		"pending", "running", "queued", "processing", "waiting", "starting", "building", "deploying", "provisioning", "creating",
		"initializing", "scheduled", "submitted", "working", "busy", "syncing", "indexing", "uploading", "exporting", "generating", "rendering",
	}
	notDone = []string{`"done":false`, `"ready":false`, `"finished":false`, `"complete":false`, `"completed":false`, `_done":false`, `_ready":false`}
)

// LooksPending reports whether a result says that something is still under way,
// so that asking again is polling and not a loop.
func LooksPending(result string) bool {
	const sentence = 100
	head := strings.ToLower(result[:min(len(result), 2*edge)])
	if len(result) <= 2*edge && (containsAny(head, ongoing) || strings.Contains(head, "false") && containsAny(strings.ReplaceAll(head, " ", ""), notDone)) {
		return true
	}
	if len(result) <= sentence && !strings.HasPrefix(head, "{") && !strings.HasPrefix(head, "[") {
		return containsAny(head, states)
	}
	for _, key := range []string{"status", "state", "phase"} {
		if _, value, ok := strings.Cut(head, key); ok {
			if value = strings.TrimLeft(value, `"':= \`); hasAnyPrefix(value, states) || hasAnyPrefix(value, ongoing) {
				return true
			}
		}
	}
	return false
}
