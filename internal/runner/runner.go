// Package runner runs a suite of tasks against an agent, each several times,
// every trial in a world of its own.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/runner/agent"
	"github.com/wirescore/wirescore/internal/runner/world"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

// hopeless is how many trials in a row may stay spoiled before an evaluation gives up.
const hopeless = 8

// Runner carries out one evaluation. It must be among the interceptors of the engine that it runs on.
type Runner struct {
	options Options
	plans   []*world.Plan
	agents  []agent.Agent

	engine     *engine.Engine
	evaluation store.Evaluation
	lock       *flock.Flock
	// hookTurn is held by the one trial whose hooks own the outside world.
	hookTurn         chan struct{}
	active           registry
	strays, unpinned atomic.Int64

	reporting     sync.Mutex
	report        func(Result) error
	spoiledInARow int
	misses        []string
}

// Result is a trial as it finally stands.
type Result struct {
	*scoring.Document
	// Log is the path of the agent's output, and Folder its working folder if that was kept.
	Log, Folder string
	// Reruns says what spoiled each attempt before this one.
	Reruns []string
}

// Outcome is how an evaluation ended.
type Outcome struct {
	store.Evaluation
	// Logs is the folder that holds a log for each attempt.
	Logs string
	// Strays counts requests that were refused because they belonged to no trial.
	Strays int64
	// Unpinned counts model calls that could not be changed.
	Unpinned int64
	// Misses explains, for each trial of a replay that left its recording, where it first did.
	Misses []string
}

// job is one trial of one task by one variant.
type job struct{ variant, task, trial int }

// New finds every mistake in the options, the tasks and the agents that can be found before a trial.
func New(options Options) (*Runner, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	r := &Runner{options: options, hookTurn: make(chan struct{}, 1)}
	if options.Replay != nil {
		// What spoils a replay once would spoil it again.
		r.options.Reruns, r.options.Extensions = 0, append([]Extension{r.replayTraffic}, options.Extensions...)
	}
	if !options.NoTraffic || options.Record != "" {
		r.options.Extensions = append(slices.Clip(r.options.Extensions), r.keepTraffic)
	}
	var err error
	r.plans, err = world.Prepare(options.Tasks.Tasks...)
	problems := []error{err, r.checkRecording()}
	for _, t := range options.Tasks.Tasks {
		problems = append(problems, checkRunnable(t, options.Replay != nil))
	}
	for _, variant := range options.Variants {
		under, err := agent.New(variant.Agent)
		if err != nil && variant.Name != "" {
			err = fmt.Errorf("variant %s: %w", variant.Name, err)
		}
		r.agents, problems = append(r.agents, under), append(problems, err)
	}
	return r, errors.Join(problems...)
}

// Planned is the number of trials in all.
func (r *Runner) Planned() int { return len(r.agents) * len(r.plans) * r.options.Trials }

// jobs go round by round, so that an interruption leaves every task and variant about equally tried.
func (r *Runner) jobs(yield func(job) bool) {
	for trial := 1; trial <= r.options.Trials; trial++ {
		for task := range r.options.Tasks.Tasks {
			for variant := range r.options.Variants {
				if !yield(job{variant, task, trial}) {
					return
				}
			}
		}
	}
}

// Run runs the trials and reports each once, one at a time, starting with those
// that a resumed evaluation already had. When ctx ends it stops the agents and
// returns without an error, leaving an evaluation that can be resumed.
func (r *Runner) Run(ctx context.Context, on *engine.Engine, report func(Result) error) (Outcome, error) {
	r.engine, r.report = on, report
	r.learnSecrets()
	defer r.release()
	done, err := r.begin(ctx)
	if err != nil {
		return Outcome{}, err
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(r.options.Parallel)
	for j := range r.jobs {
		if !done[r.slotOf(j)] && running.Err() == nil {
			group.Go(func() error { return r.settle(running, j) })
		}
	}
	err = group.Wait()
	err = errors.Join(err, r.end(context.WithoutCancel(ctx), err == nil && ctx.Err() == nil))
	return Outcome{r.evaluation, r.logFolder(), r.strays.Load(), r.unpinned.Load(), r.misses}, err
}

// settle runs a trial until the environment lets it count, or the reruns are used up.
func (r *Runner) settle(ctx context.Context, j job) error {
	var reruns []string
	for ctx.Err() == nil {
		result, err := r.attempt(ctx, j)
		if err != nil || result.interrupted() {
			return err
		}
		if result.Spoiled == "" || len(reruns) == r.options.Reruns {
			result.Reruns = reruns
			return r.deliver(result)
		}
		reruns = append(reruns, result.Spoiled)
		select {
		case <-time.After(r.options.Pause * time.Duration(len(reruns)*len(reruns))):
		case <-ctx.Done():
		}
	}
	return nil
}

func (r *Runner) deliver(result Result) error {
	r.reporting.Lock()
	defer r.reporting.Unlock()
	if err := r.report(result); err != nil {
		return err
	}
	if r.spoiledInARow++; result.Spoiled == "" {
		r.spoiledInARow = 0
	}
	if r.spoiledInARow == hopeless {
		return fmt.Errorf("stopped after %d spoiled trials in a row: %s", hopeless, result.Spoiled)
	}
	return nil
}
