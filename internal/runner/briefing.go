package runner

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/runner/agent"
	"github.com/wirescore/wirescore/internal/runner/process"
	"github.com/wirescore/wirescore/internal/runner/world"
)

// variables are what both the agent and the hooks are told.
func (t *trial) variables() []string {
	return []string{
		"WIRESCORE_TASK=" + t.task.ID,
		"WIRESCORE_TRIAL=" + strconv.Itoa(*t.labels.Trial),
		"WIRESCORE_VARIANT=" + t.labels.Variant,
		"WIRESCORE_WORKDIR=" + t.folder.work,
		"WIRESCORE_NOW=" + t.plan.Now().Format(time.RFC3339),
	}
}

// briefing tells the agent how to reach the proxy and the mocked tools.
func (t *trial) briefing(run *engine.Run) (agent.Trial, error) {
	told := agent.Trial{
		Run: run.ID, Task: t.task.ID, ProxyURL: run.Access().URL().String(),
		Dir: t.folder.work, Private: t.folder.private, Log: &t.log,
	}
	proxied, err := run.Environment()
	if err != nil {
		return told, err
	}
	if told.MCPURL, err = run.Access().BaseURL(world.MCPURL); err != nil {
		return told, err
	}
	told.Env = slices.Concat(os.Environ(), proxied, t.variables(), []string{"WIRESCORE_MCP_URL=" + told.MCPURL})
	if t.options.Bridge == nil {
		return told, nil
	}
	// A launcher holds the URL, because MCP clients pass a stdio server almost no variable but PATH.
	launcher, err := process.WriteLauncher(t.folder.private, "wirescore-mock-mcp", append(slices.Clip(t.options.Bridge), told.MCPURL)...)
	told.Env = append(told.Env, "WIRESCORE_MCP_COMMAND="+launcher, "PATH="+t.folder.private+string(os.PathListSeparator)+lastValue(told.Env, "PATH"))
	return told, err
}

func lastValue(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}
