package step

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCanonicalArguments(t *testing.T) {
	for arguments, want := range map[string]string{
		` { "b": [1.50, {"z":1,"a":null}], "a": "\u00e9" } `: `{"a":"é","b":[1.5,{"a":null,"z":1}]}`,
		`{"n":100.0,"id":9007199254740993,"nonce":"x"}`:      `{"id":9007199254740993,"n":100,"nonce":"x"}`,
		``:       `{}`,
		`"text"`: `"text"`,
	} {
		assert.Equal(t, want, string(CanonicalArguments([]byte(arguments))))
	}
}

func TestAppendMasked(t *testing.T) {
	for result, want := range map[string]string{
		`{"at":"2026-05-04T10:00:01.25Z","took_ms":31,"n":31}`:          `{"at":"#Z","took_ms":#,"n":31}`,
		`{"rows":[],"took_ms":31}`:                                      `{"rows":[],"took_ms":#}`,
		"3 passed in 0.42s, pid 311":                                    "3 passed in #, pid #",
		"open\n\nYou have called 'get' with the same arguments 4 times": "open",
		`{"n":0,"at":1767225600,"ms":1767225600123,"duration":0.4}`:     `{"n":0,"at":#,"ms":#,"duration":#}`,
		"0 rows in 2s (req_8f3a1c)":                                     "0 rows in # (#)",
		"Request ID: abc-1 done":                                        "Request ID: # done",
		"<Row at 0x7f3a2c001d90> msg_01XFDu4YJ9g2AAC7":                  "<Row at #> #",
		"job 0b9c1d2e-1111-4222-8333-444455556666, 耗时 12 毫秒":            "job #, 耗时 # 毫秒",
	} {
		assert.Equal(t, want, string(AppendMasked(nil, result)))
	}
	for _, news := range []string{
		"order W1234567 on 2026-05-04 at 10:30", "40% done, 30 seconds left", "gift_card_7711863", "call 4155550123 or 17612345678", "in 2sets", `{"id":17}`,
		"2026-05-04T10:00:01Z", "10:00:01 UTC", `{"now": "2026-05-04T10:00:01+08:00"}`, "{'id': 'msg_01XFDu4YJ9g2AAC7'}",
		`{"ids":["0b9c1d2e-1111-4222-8333-444455556666", "1b9c1d2e-1111-4222-8333-444455556666"]}`,
	} {
		assert.Equal(t, news, string(AppendMasked(nil, news)))
	}
}

func TestFingerprints(t *testing.T) {
	prints := func(key, arguments, result string) Fingerprints {
		tool := Tool{Arguments: []byte(arguments), Result: result}
		tool.Fingerprint([]byte(key))
		return tool.Fingerprints
	}
	base := prints("k", `{"a":1,"b":2}`, "done in 3ms")
	assert.Equal(t, base, prints("k", `{"b":2, "a":1, "nonce":7}`, "done in 9ms"))
	assert.NotEqual(t, base.Arguments, prints("k", `{"a":1,"b":3}`, "").Arguments)
	assert.NotEqual(t, base.Result, prints("other", `{}`, "done in 3ms").Result)
	assert.NotEqual(t, prints("k", `{"thought":"a"}`, ""), prints("k", `{"thought":"b"}`, ""))
}

func FuzzCanonicalArguments(f *testing.F) {
	f.Add([]byte(`{"b":[1.0,{"a":"\n"}],"a":-0.50}`))
	f.Fuzz(func(t *testing.T, arguments []byte) {
		if canonical := CanonicalArguments(arguments); json.Valid(arguments) {
			assert.True(t, json.Valid(canonical), string(canonical))
		}
	})
}
