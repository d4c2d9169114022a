package stitch_test

import (
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/step"
)

func TestGatheredStepsLeave(t *testing.T) {
	for name, c := range map[string]struct {
		then  func(*rig)
		spans int
	}{
		"after the wait":        {func(*rig) { time.Sleep(2 * time.Second) }, 1},
		"with their run's root": {func(r *rig) { r.expect("llm") }, 2},
		"when they are large":   {func(r *rig) { r.chat(user(strings.Repeat("long ", 2<<20)), says("Yes")) }, 2},
		"when they are many": {func(r *rig) {
			for i := range 600 {
				r.chat(user(strconv.Itoa(i)), says("Yes"))
			}
		}, 512},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := rigWith(t, stitch.Options{Content: true, Recorded: true, Gather: time.Second})
				r.chat(user("Hello"), says("Hi"))
				assert.Empty(t, r.Spans.Ended())
				c.then(r)
				assert.Len(t, r.Spans.Ended(), c.spans)
			})
		})
	}
}

func TestCloseSomeSaysWhenItIsDone(t *testing.T) {
	r := newRig(t, stitch.Config{})
	for i := range 3 {
		r.chat(user(strconv.Itoa(i)), says("Yes"))
	}
	assert.True(t, r.CloseSome(step.ClosedShutdown, 2))
	assert.Len(t, r.Runs(), 2)
	assert.False(t, r.CloseSome(step.ClosedShutdown, 2))
	assert.Len(t, r.Runs(), 3)
}
