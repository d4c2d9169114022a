package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/wirescore/wirescore/bench/internal/load"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

// timed runs a command to its end, and returns its wall and CPU time.
func timed(cmd *exec.Cmd) (wall, cpu time.Duration, err error) {
	var problems bytes.Buffer
	cmd.Stderr = &problems
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return 0, 0, fmt.Errorf("%v: %w: %s", cmd.Args, err, &problems)
	}
	return time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

// startup times `run -- true`, first with a new data folder and then with one in use.
func (r *rig) startup(ctx context.Context) error {
	var first, later []time.Duration
	for range r.rounds {
		dir := r.scratch()
		for _, walls := range []*[]time.Duration{&first, &later} {
			cmd := r.wirescore(ctx, "run", "--", "true")
			cmd.Dir, cmd.Env = dir, cmd.Env[:2] // with the system's roots, as users have
			wall, _, err := timed(cmd)
			if err != nil {
				return err
			}
			*walls = append(*walls, wall)
		}
	}
	r.table("wirescore run -- true", "Data folder", "Wall ms")
	r.row("new", millis(median(first)))
	r.row("in use", millis(median(later)))
	return nil
}

// score compares `wirescore score` with decoding the same transcripts into `any`.
func (r *rig) score(ctx context.Context) error {
	if r.transcripts == "" {
		r.note("Skipped score: name a file with -transcripts.")
		return nil
	}
	var decoding, walls, cpus []time.Duration
	for range r.rounds {
		runtime.GC()
		start := time.Now()
		runs, err := decodeAll(r.transcripts)
		if err != nil {
			return err
		}
		decoding = append(decoding, time.Since(start))
		wall, cpu, err := r.scoreAll(ctx, runs)
		if err != nil {
			return err
		}
		walls, cpus = append(walls, wall), append(cpus, cpu)
	}
	r.table("Scoring "+filepath.Base(r.transcripts), "What", "ms", "of decoding")
	for i, times := range [][]time.Duration{decoding, walls, cpus} {
		r.row([...]string{"encoding/json, decoding alone", "wirescore score --json, wall", "wirescore score --json, CPU"}[i],
			millis(median(times)), ratio(median(times), median(decoding)))
	}
	return nil
}

func decodeAll(path string) (values int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); err == nil && decoder.More(); values++ {
		err = decoder.Decode(new(any))
	}
	return values, err
}

// lineCount is a writer that counts lines.
type lineCount int

func (c *lineCount) Write(p []byte) (int, error) {
	*c += lineCount(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

func (r *rig) scoreAll(ctx context.Context, runs int) (wall, cpu time.Duration, err error) {
	var scored lineCount
	cmd := r.wirescore(ctx, "score", "--json", r.transcripts)
	cmd.Stdout = &scored
	if wall, cpu, err = timed(cmd); err == nil && int(scored) != runs {
		err = fmt.Errorf("%d of %d transcripts were scored", scored, runs)
	}
	return wall, cpu, err
}

// growth shows what a run ten times as long costs to score and to store.
func (r *rig) growth(ctx context.Context) error {
	_, empty, err := r.storeRun(ctx, 0)
	if err != nil {
		return err
	}
	var (
		runs  [2]step.Run
		sizes [2]int64
		times [2][]time.Duration
	)
	for i, toolCalls := range [...]int{100, 1000} {
		if runs[i], sizes[i], err = r.storeRun(ctx, r.scaled(toolCalls)); err != nil {
			return err
		}
		sizes[i] -= empty
	}
	var scorer scoring.Scorer
	for range 10 * r.rounds {
		for i, run := range runs {
			start := time.Now()
			scorer.Score(run, nil)
			times[i] = append(times[i], time.Since(start))
		}
	}
	r.table("A run ten times as long", "Steps", "Scoring ms", "of the short run", "Stored KB", "of the short run")
	for i, run := range runs {
		r.row(strconv.Itoa(len(run.Steps)), millis(median(times[i])), ratio(median(times[i]), median(times[0])),
			strconv.FormatInt(sizes[i]/1000, 10), ratio(sizes[i], sizes[0]))
	}
	return nil
}

// storeRun scores one conversation into a new store, and returns it with the size of the database.
func (r *rig) storeRun(ctx context.Context, toolCalls int) (run step.Run, size int64, err error) {
	cmd := r.wirescore(ctx, "score", "--store", "-")
	cmd.Stdin = bytes.NewReader(load.Transcript(1, toolCalls, 1000))
	if _, _, err := timed(cmd); err != nil {
		return run, 0, err
	}
	file, err := os.Stat(filepath.Join(cmd.Dir, store.FileName))
	if err != nil {
		return run, 0, err
	}
	err = eachStored(ctx, cmd.Dir, func(doc *scoring.Document) { run = doc.Run })
	if err == nil && len(run.Steps) != 2*toolCalls+1 {
		err = fmt.Errorf("%d of %d steps were stored", len(run.Steps), 2*toolCalls+1)
	}
	return run, file.Size(), err
}
