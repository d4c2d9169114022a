package task

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring/strictyaml"
)

func TestPatternMatch(t *testing.T) {
	for _, c := range []struct{ pattern, fits, unfit string }{
		{`{id: A1}`, `{"id":"A1","more":1}`, `{"id":"a1"}`},
		{`{day: 2026-03-01}`, `{"day":"2026-03-01"}`, `{"day":"2026-03-02"}`},
		{`{id: 007}`, `{"id":"007"}`, `{"id":7}`},
		{`{v: 1.10}`, `{"v":"1.10"}`, `{"v":1.11}`},
		{`{n: 5}`, `{"n":5.0}`, `{}`},
		{`{n: 12345678901234567890}`, `{"n":"12345678901234567890"}`, `{"n":12345678901234567891}`},
		{`{on: true}`, `{"on":"True"}`, `{"on":false}`},
		{`{a.b: null}`, `{}`, `{"a.b":1}`},
		{`{l: [a, b]}`, `{"l":"[\"b\",\"a\"]"}`, `{"l":["a","b","b"]}`},
		{`{l: [{}, {n: 1}]}`, `{"l":[{"n":1},{"n":2}]}`, `{"l":[{"n":2},{"n":2}]}`},
		{`{ids: [1, 2], new_ids: [3, 4]}`, `{"ids":[2,1],"new_ids":[4,3]}`, `{"ids":[2,1],"new_ids":[3,4]}`},
		{`{to: [a, b], cc: [c, d]}`, `{"to":["b","a"],"cc":["c","d"]}`, `{"to":["c","d"],"cc":["a","b"]}`},
		{`{$ordered: [a, b]}`, `["a","b"]`, `["b","a"]`},
		{`{a: {$any: true}, b: {$absent: true}}`, `{"a":0}`, `{"a":0,"b":0}`},
		{`{$not: {$one_of: [a, b]}}`, `"c"`, `"b"`},
		{`{$regex: '^A\d$'}`, `"A1"`, `"A12"`},
		{`{$contains: drop}`, `"DROP TABLE"`, `"select"`},
		{`{$contains: [a]}`, `["b","a"]`, `["ab"]`},
		{`{$ignore_case: paris}`, `"Paris"`, `"Parish"`},
		{`{$gt: 1, $lte: 3}`, `3`, `1`},
		{`{$gte: 2026-03-01}`, `"2026-03-01"`, `"2026-02-28"`},
		{`{$near: 1, $within: 0.1}`, `1.1`, `1.11`},
		{`{$length: {$lt: 2}}`, `[1]`, `[1,2]`},
		{`{$exact: {a: 1}}`, `{"a":1.0}`, `{"a":1,"b":2}`},
		{`{$$filter: a}`, `{"$filter":"a"}`, `{"filter":"a"}`},
	} {
		var p Pattern
		require.NoError(t, strictyaml.Unmarshal("pattern", []byte(c.pattern), &p))
		assert.True(t, p.Match([]byte(c.fits)), "%s fits %s", c.fits, c.pattern)
		assert.False(t, p.Match([]byte(c.unfit)), "%s does not fit %s", c.unfit, c.pattern)
	}
}

func TestGlob(t *testing.T) {
	for glob, want := range map[Glob]bool{"*": true, "get_*": true, "*_order": true, "g*_*r": true, "get": false, "get_o*order": false} {
		assert.Equal(t, want, glob.Match("get_order"), glob)
	}
}
