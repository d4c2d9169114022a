package task

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"

	"github.com/wirescore/wirescore/step"
)

const clean = `task_id: 007
input: 退了多少钱？😀
expected:
  must_contain: [1.10]
  max_steps: 10
checkpoints:
  - {tool: get_refund, args: {day: 2026-03-01}, weight: 0.5}
`

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	top := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Join(top, filepath.Dir(name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(top, name), []byte(text), 0o600))
	}
	return top
}

func TestSpellingsOfOneTask(t *testing.T) {
	want, err := Parse("a.yaml", []byte(clean))
	require.NoError(t, err)
	assert.Equal(t, "1.10", want.Get("007").Expected.MustContain[0].Text)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	marshalled, err := yaml.Marshal(want.Tasks[0])
	require.NoError(t, err)
	for name, text := range map[string]string{
		"BOM": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": wide, "marshalled": string(marshalled),
		"empty documents": "# Title\n---\n---\n" + clean + "---\n",
		"scalar for list": strings.Replace(clean, "[1.10]", "1.10", 1),
		"numbers":         strings.NewReplacer(": 10", ": 010", "0.5", `"0.50"`).Replace(clean),
		"merge keys":      "x-base: &base {max_steps: 10, must_contain: no}\n" + strings.Replace(clean, "max_steps: 10", "<<: *base", 1),
		"JSON list": `[{"input":"退了多少钱？\ud83d\ude00",` + "\n\t" + `"task_id":"007","expected":{"max_steps":10,"must_contain":["1.10"]},
			"checkpoints":[{"weight":0.5,"tool":"get_refund","args":{"day":"2026-03-01"}}]}]`,
	} {
		got, err := Load(folderOf(t, map[string]string{"我的 任务/a.YML": text, ".#a.yaml": "[", "a.yaml~": "[", "_data/b.json": "1", ".git/c.yml": "["}))
		require.NoError(t, err, name)
		assert.Equal(t, want.Hash, got.Hash, name)
	}
	other, err := Parse("a.yaml", []byte(strings.Replace(clean, "03-01", "03-02", 1)))
	require.NoError(t, err)
	assert.NotEqual(t, want.Hash, other.Hash)
}

func TestMistakes(t *testing.T) {
	bomb := "x-0: &a0 [x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("x-%d: &a%d [*a%d, *a%[3]d]\n", i+1, i+1, i)
	}
	for text, want := range map[string]string{
		"expected:\n  must_call_tool: a":       `a.yaml:3: unknown key "must_call_tool" in expected; did you mean "must_call_tools"?`,
		"must_contain: a":                      "a.yaml:2: unknown key \"must_contain\" in the document; it belongs under expected",
		"expected:\n  checkpoints: []":         "it belongs at the top level",
		"tools: {a: {effect: wirte}}":          `did you mean "write"?`,
		"expected: {max_steps: -1}":            "a.yaml:2: max_steps cannot be -1",
		"expected: {max_steps: 1.5}":           "write a whole number",
		"budget: {time: 30}":                   "write it with a unit",
		"input: a\ninput: b":                   `a.yaml:3: key "input" repeats line 2`,
		"tools:\n\ta: read":                    "a.yaml:3: found character that cannot start any token; indent with spaces",
		"input: caf\xe9":                       "a.yaml:2: the text is not UTF-8",
		"match: {input: '('}":                  "a.yaml:2: input: error parsing regexp",
		"checkpoints: {args: {$regx: a}}":      `did you mean "$regex"?`,
		"checkpoints:\n- tool: a\n- step: 1":   "a.yaml:4: the checkpoint describes no call",
		"milestones: {expr: anser == 1}":       "unknown name anser",
		"---\ntask_id: t":                      `a.yaml:3: task_id "t" is also used at`,
		"---\ninput: a":                        "a.yaml:3: task_id is missing",
		"extends: ../b.yaml":                   "is outside the suite's folder",
		"extends: /b.yaml":                     "is outside the suite's folder",
		"extends: a.yaml":                      "leads back to itself",
		"input: Where is order #W123?":         `a.yaml:2: YAML reads "#W123?" as a comment`,
		"expected: {must_contain: [退 $1,286]}": "YAML reads 退 $1,286 as two entries",
		"x-a: &a [*a]":                         "nested more than",
		bomb:                                   "aliases expand to more than",
		"#" + strings.Repeat("x", 16<<20):      "larger than 16 MiB",
	} {
		_, err := Load(folderOf(t, map[string]string{"a.yaml": "task_id: t\n" + text}))
		assert.ErrorContains(t, err, want)
	}
}

func TestExtends(t *testing.T) {
	top := folderOf(t, map[string]string{
		"suite.yaml":   "tags: [shop]\ntools:\n  get: {effect: read, description: Look up.}\n  drop: destructive",
		"basic/a.yaml": "task_id: a\nextends: ../suite.yaml\ntags: [basic]\ntools: {get: {polling: true}, drop: null}",
	})
	for _, path := range []string{".", "basic", "basic/a.yaml"} {
		set, err := Load(filepath.Join(top, path))
		require.NoError(t, err)
		require.Len(t, set.Tasks, 1)
		a := set.Get("a")
		assert.Equal(t, map[string]Tool{"get": {Effect: step.EffectRead, Description: "Look up.", Polling: true}}, a.Tools)
		assert.Equal(t, []string{"basic"}, a.Tags)
		file, line := a.Locate("tools", "get", "effect")
		assert.Equal(t, []any{filepath.Join(top, "suite.yaml"), 3}, []any{file, line})
	}
}

func TestTasksStayInTheirFolder(t *testing.T) {
	top := folderOf(t, map[string]string{"outside.json": "{}", "suite/a.yaml": "task_id: a\nextends: _link.yaml"})
	outside := filepath.Join(top, "outside.json")
	require.NoError(t, os.Symlink(outside, filepath.Join(top, "suite", "_link.yaml")))
	_, err := Load(filepath.Join(top, "suite"))
	require.ErrorContains(t, err, "escapes")
	_, err = CompileSchema(fmt.Appendf(nil, `{"$ref":%q}`, "file://"+filepath.ToSlash(outside)))
	assert.Error(t, err)
}

func TestSetMatch(t *testing.T) {
	set, err := Parse("a.yaml", []byte("- {task_id: all, match: {agent: shop*}}\n- {task_id: refund, match: {input: '(?i)refund'}}\n- {task_id: named}"))
	require.NoError(t, err)
	for _, c := range []struct{ label, agent, input, want string }{
		{"named", "shop", "Refund", "named"}, {"", "shop-2", "Refund", "refund"}, {"", "shop-2", "Hi", "all"}, {"", "bank", "Hi", ""}, {"unknown", "shop", "Hi", ""},
	} {
		run := &step.Run{Labels: step.Labels{Task: c.label, Agent: c.agent}, Steps: []step.Step{{LLM: step.LLM{Input: []step.Message{{Role: step.RoleUser, Text: c.input}}}}}}
		assert.Same(t, set.Get(c.want), set.Match(run), c)
	}
}

func TestTier(t *testing.T) {
	for difficulty, want := range map[Difficulty]string{
		{}: "", {Steps: 2}: "easy", {Steps: 5, Ambiguity: "medium"}: "medium", {Steps: 4, SideEffect: "irreversible"}: "hard", {Level: "hard", Steps: 1}: "hard",
	} {
		assert.Equal(t, want, difficulty.Tier(), difficulty)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, `{"task_id":"a\/b"}`, "task_id: a\nx-a: &a {b: 1}\ntools: {<<: *a}", "- 1\n- null", "task_id: a\nmilestones: [null, {}]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if set, err := Parse("a.yaml", data); err != nil {
			assert.Contains(t, err.Error(), "a.yaml")
		} else {
			assert.NotEmpty(t, set.Tasks)
		}
	})
}
