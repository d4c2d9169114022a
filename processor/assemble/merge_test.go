package assemble

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wirescore/wirescore/step"
)

func timed(kind step.Kind, from, until int64, changes []func(*step.Step)) *step.Step {
	s := &step.Step{Common: step.Common{Kind: kind, Status: step.StatusOK, Start: time.Unix(from, 0), End: time.Unix(until, 0)}}
	for _, change := range changes {
		change(s)
	}
	return s
}

func inferred(name, arguments string, from, until int64, changes ...func(*step.Step)) *step.Step {
	s := timed(step.KindTool, from, until, changes)
	s.Name, s.Result, s.Via = name, "told", step.ViaModel
	if arguments != "" {
		s.Arguments = json.RawMessage(arguments)
	}
	return s
}

func observed(name, arguments string, start int64, changes ...func(*step.Step)) *step.Step {
	s := inferred(name, arguments, start, start, changes...)
	s.Observed, s.Via, s.Result = true, step.ViaMCP, "seen"
	if s.Status == step.StatusUnanswered {
		s.Result = ""
	}
	return s
}

func TestMerge(t *testing.T) {
	id := func(id string) func(*step.Step) { return func(s *step.Step) { s.CallID = id } }
	status := func(status step.Status) func(*step.Step) { return func(s *step.Step) { s.Status = status } }
	fingerprint := func(f string) func(*step.Step) { return func(s *step.Step) { s.Fingerprints.Arguments = f } }
	long := strings.Repeat("n", 64)
	for name, tc := range map[string]struct {
		steps []*step.Step
		want  []string // name|called as|call id|status|result
	}{
		"by id":           {[]*step.Step{inferred("lookup", `{}`, 2, 5, id("c")), observed("GET orders", `{"a":1}`, 3, id("c"))}, []string{"GET orders|lookup|c|ok|seen"}},
		"prefixed":        {[]*step.Step{inferred("mcp__shop__get_order", `{"a":1, "b":2}`, 2, 5), observed("get_order", `{"b":2,"a":1.0}`, 3)}, []string{"get_order|mcp__shop__get_order||ok|seen"}},
		"snake-cased":     {[]*step.Step{inferred("shop_get_order", `{}`, 2, 5), observed("getOrder", `{}`, 3)}, []string{"getOrder|shop_get_order||ok|seen"}},
		"hashed":          {[]*step.Step{inferred("get_order_9f3a2c1b", `{}`, 2, 5), observed("get-order", `{}`, 3)}, []string{"get-order|get_order_9f3a2c1b||ok|seen"}},
		"cut short":       {[]*step.Step{inferred(long, `{"a":1}`, 2, 5), observed("get_order", `{"a":1}`, 3)}, []string{"get_order|" + long + "||ok|seen"}},
		"defaults added":  {[]*step.Step{inferred("get", `{}`, 2, 5), observed("get", `{"page":1}`, 3)}, []string{"get|||ok|seen"}},
		"during a stream": {[]*step.Step{inferred("get", `{}`, 2, 5), observed("get", `{}`, 1)}, []string{"get|||ok|seen"}},
		"observed status": {[]*step.Step{inferred("get", `{}`, 2, 5), observed("get", `{}`, 3, status(step.StatusError))}, []string{"get|||error|seen"}},
		"server never answered": {
			[]*step.Step{inferred("get", `{}`, 2, 5, status(step.StatusError)), observed("get", `{}`, 3, status(step.StatusUnanswered))}, []string{"get|||error|told"}},
		"agent never reported": {[]*step.Step{inferred("get", `{}`, 2, 2, status(step.StatusUnanswered)), observed("get", `{}`, 3)}, []string{"get|||ok|seen"}},
		"parallel, by arguments": {
			[]*step.Step{inferred("get", `{"a":1}`, 2, 5, id("1")), inferred("get", `{"a":2}`, 2, 5, id("2")), observed("get", `{"a":2}`, 3), observed("get", `{"a":1}`, 4)},
			[]string{"get||2|ok|seen", "get||1|ok|seen"}},
		"parallel, without content": {
			[]*step.Step{inferred("get", "", 2, 5, id("1"), fingerprint("x")), inferred("get", "", 2, 5, id("2"), fingerprint("y")), observed("get", "", 3, fingerprint("y")), observed("get", "", 4, fingerprint("x"))},
			[]string{"get||2|ok|seen", "get||1|ok|seen"}},
		"refused before it was sent": {
			[]*step.Step{
				inferred("shop_get", `{"a":"x"}`, 2, 3, status(step.StatusError)), timed(step.KindLLM, 3, 4, nil),
				inferred("shop_get", `{"a":1}`, 4, 7), observed("get", `{"a":1}`, 5, func(s *step.Step) { s.Via = step.ViaMCP }),
			},
			[]string{"get|shop_get||error|told", "get|shop_get||ok|seen"}},
		"another tool": {[]*step.Step{inferred("forget", `{"a":1}`, 2, 5), observed("get", `{"a":1}`, 3)}, []string{"forget|||ok|told", "get|||ok|seen"}},
		"another time": {[]*step.Step{inferred("get", `{}`, 2, 5), observed("get", `{}`, 9)}, []string{"get|||ok|told", "get|||ok|seen"}},
		"an id used twice": {
			[]*step.Step{inferred("get", `{}`, 2, 5, id("0")), timed(step.KindLLM, 5, 6, nil), inferred("put", `{}`, 6, 9, id("0")), observed("PUT", `{}`, 7, id("0"))},
			[]string{"get||0|ok|told", "PUT|put|0|ok|seen"}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, s := range merge(append(tc.steps, timed(step.KindLLM, 0, 2, nil)), false) {
				if s.Kind == step.KindTool {
					got = append(got, fmt.Sprintf("%s|%s|%s|%s|%s", s.Name, s.CalledAs, s.CallID, s.Status, s.Result))
				}
			}
			assert.Equal(t, tc.want, got)
		})
	}
}
