package runner

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/internal/runner/agent"
	"github.com/wirescore/wirescore/scoring/task"
)

func TestFilter(t *testing.T) {
	set := must(task.Parse("tasks.yaml", []byte(`
- {task_id: refund_1, category: risky, tags: [money], difficulty: hard}
- {task_id: refund_2, category: basic, tags: [money, zh]}
- {task_id: lookup, category: basic}`)))
	for want, filter := range map[string]Filter{
		"refund_1 refund_2 lookup": {},
		"refund_2":                 {Tasks: []string{"refund_*"}, Categories: []string{"basic"}},
		"refund_1":                 {Difficulties: []string{"hard"}},
		"lookup":                   {Skip: []string{"refund_*"}},
		`no task has the tag "mony"; did you mean "money"?`: {Tags: []string{"zh", "mony"}},
		"no task fits all the filters together":             {Tags: []string{"zh"}, Categories: []string{"risky"}},
	} {
		kept, err := filter.Apply(set)
		if err != nil {
			assert.EqualError(t, err, want)
			continue
		}
		var ids []string
		for _, each := range kept.Tasks {
			ids = append(ids, each.ID)
		}
		assert.Equal(t, want, strings.Join(ids, " "))
		assert.Equal(t, len(ids) == 3, kept.Hash == set.Hash)
	}
}

func TestMatrix(t *testing.T) {
	path := filepath.Join(t.TempDir(), "矩阵.yaml")
	require.NoError(t, os.WriteFile(path, []byte("\uFEFFmodel:\r\n  small: {env: {MODEL: 4.10}}\r\n  large: {args: --big}\r\nframework: {plain: , graph: {command: [graph]}}\r\n"), 0o600))
	base := agent.Spec{Command: []string{"plain"}, Env: map[string]string{"MODEL": "base"}}
	var got []string
	for _, v := range must(ReadMatrix(path, base, nil)) {
		got = append(got, fmt.Sprint(v.Name, v.Agent.Command, v.Agent.Args, v.Agent.Env["MODEL"]))
	}
	assert.Equal(t, []string{"graph/large[graph] [--big]base", "graph/small[graph] []4.10", "plain/large[plain] [--big]base", "plain/small[plain] []4.10"}, got)
	assert.Equal(t, []string{"graph/small", "plain/small"}, namesOf(must(ReadMatrix(path, base, []string{"*/small"}))))
	_, err := ReadMatrix(path, base, []string{"small"})
	assert.ErrorContains(t, err, "has graph/large, graph/small")
}

func TestInputVariants(t *testing.T) {
	of := func(input string, variant task.InputVariant, trial int) (string, string) {
		return inputOf(&task.Task{Input: input}, []task.InputVariant{variant}, trial, rand.New(rand.NewPCG(1, 1)))
	}
	reordered := task.InputVariant{Reorder: true}
	for _, c := range []struct {
		input      string
		variant    task.InputVariant
		want, name string
	}{
		{"a", task.InputVariant{Text: "b"}, "b", "rewording 1"},
		{"Refund $3.50 to a@b.com. It broke", reordered, "It broke. Refund $3.50 to a@b.com.", "reorder"},
		{"灯坏了。请退款！", reordered, "请退款！灯坏了。", "reorder"},
		{"Order:\n- a lamp\n- a desk\nThanks.", reordered, "Order:\n- a desk\n- a lamp\nThanks.", "reorder"},
		{"1. Look.\n2. Cancel.", reordered, "1. Look.\n2. Cancel.", ""},
	} {
		got, name := of(c.input, c.variant, 2)
		assert.Equal(t, []string{c.want, c.name}, []string{got, name})
		for _, trial := range []int{1, 3} {
			got, name = of(c.input, c.variant, trial)
			assert.Equal(t, []string{c.input, ""}, []string{got, name})
		}
	}
	noisy, _ := of("查订单", task.InputVariant{Noise: "auto"}, 2)
	assert.Contains(t, chineseNoise, strings.TrimSpace(strings.Replace(noisy, "查订单", "", 1)))
}

func TestWhatCountsAsAsking(t *testing.T) {
	for answer, want := range map[string]bool{
		"**Cancel A1?**": true, "Please tell me the order's number.": true, "要取消订单吗": true, "确认后我再退款。": true,
		"Reply **yes** to go ahead.": true, "Let me know if you want me to delete it.": true, "I need to know which one.": true,
		"Done. Let me know if you need more.": false, "A1 is cancelled.": false, "已取消。": false,
	} {
		assert.Equal(t, want, (&user{}).applies(task.Reply{IfAsked: new(true)}, answer), answer)
	}
}

func TestLogKeepsBothEndsInWholeWords(t *testing.T) {
	var log trialLog
	for i := range 100_000 {
		fmt.Fprintf(&log, "word%06d ", i)
	}
	head, tail, _ := strings.Cut(log.String(), "bytes left out")
	head, _, _ = strings.Cut(head, "[wirescore]")
	words := strings.Fields(head + tail)
	assert.Equal(t, []string{"word000000", "word099999"}, []string{words[0], words[len(words)-1]})
	assert.Len(t, strings.Join(words, ""), len(words)*len("word000000"))
	assert.LessOrEqual(t, len(head+tail), 2*logHalf+2)
}
