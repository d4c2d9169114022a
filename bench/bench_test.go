package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/bench/internal/load"
)

func TestEveryPartRunsAndChecksItsWork(t *testing.T) {
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("it builds wirescore, and reads /proc")
	}
	t.Setenv("WIRESCORE_TOOLS", t.TempDir())
	transcripts := filepath.Join(t.TempDir(), "runs.jsonl")
	require.NoError(t, os.WriteFile(transcripts, slices.Concat(load.Transcript(1, 3, 200), load.Transcript(2, 0, 0)), 0o600))
	o, err := parse([]string{"-rounds=1", "-scale=0.005", "-soak=300ms", "-transcripts", transcripts})
	require.NoError(t, err)
	r, err := newRig(t.Context(), o, io.Discard)
	require.NoError(t, err)
	defer r.close()

	want := map[string]string{
		"rest": "| serve |", "pipeline": "Skipped the Collector", "score": "| wirescore score --json, CPU |",
		"growth": "| 11 |", "startup": "| in use |", soak: "all stored whole",
	}
	for _, p := range parts() {
		t.Run(p.name, func(t *testing.T) {
			var out bytes.Buffer
			r.out = &out
			require.NoError(t, p.run(r, t.Context()))
			if text, special := want[p.name]; special {
				assert.Contains(t, out.String(), text)
				return
			}
			for _, text := range []string{"| bare |", "| proxy |", "| serve |", "Skipped mitmproxy: not installed"} {
				assert.Contains(t, out.String(), text)
			}
		})
	}

	t.Run("a lost run fails its round", func(t *testing.T) {
		in, err := r.startProxy(t.Context(), new(sink))
		require.NoError(t, err)
		defer in.end()
		in.runs = func(ctx context.Context) (tally, error) { return new(sink).score(ctx) }
		_, err = r.round(t.Context(), workloads[0], in)
		assert.ErrorContains(t, err, "but 0 with 0 were scored whole")
	})
}

func TestBadFlagsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"-only=cals":                            `"cals" is none of calls,`,
		"-rounds=0":                             "above 0",
		"-peer=name=x,proxy=127.0.0.1:1":        "give name=, pid=",
		"-peer=name=x,pid=1,proxy=x.invalid:1":  "only to loopback",
		"-peer=name=x,pid=1,url=http://x.test/": "only to loopback",
	} {
		_, err := parse(strings.Fields(args))
		assert.ErrorContains(t, err, want, args)
	}
}
