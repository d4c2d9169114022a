package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/runner/agent"
	"github.com/wirescore/wirescore/internal/runner/world"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// interruption spoils the trials that were under way when an evaluation stopped.
const interruption = "the evaluation was interrupted"

// longestSilence is how long a model may take to begin its reply before a call that was given up counts as an outage.
const longestSilence = 2 * time.Minute

// trial is one attempt at a job.
type trial struct {
	*Runner
	task   *task.Task
	plan   *world.Plan
	agent  agent.Agent
	labels step.Labels
	// seed leaves the variant out, so that all variants meet the same faults and inputs.
	seed        uint64
	folder      *folder
	log         trialLog
	ending      step.Ending
	attachments []Attachment
	// improvised is what a persona said, and understudy what plays it in a replay.
	improvised []string
	understudy actor
}

func (r Result) interrupted() bool { return r.Document == nil || r.Spoiled == interruption }

// checkRunnable finds what a task that can be scored may still lack for being run.
func checkRunnable(t *task.Task, replay bool) error {
	if strings.TrimSpace(t.Input) == "" {
		return t.Problem(task.At("task_id"), "add input, or leave the task out with --skip", "the task has no input to give the agent")
	}
	if _, err := newUser(t.User, t.Input, nil, nil); err != nil && !replay {
		return t.Problem(task.At("user", "persona"), "", "%v", err)
	}
	return nil
}

// attempt runs a trial once. Its error is one of wirescore's own, and ends the evaluation.
func (r *Runner) attempt(ctx context.Context, j job) (result Result, err error) {
	at := r.slotOf(j)
	t := &trial{
		Runner: r, task: r.options.Tasks.Tasks[j.task], plan: r.plans[j.task], agent: r.agents[j.variant],
		seed: xxhash.Sum64String(fmt.Sprint(r.options.Seed, "/", at.task, "/", at.trial)),
		labels: step.Labels{
			Agent: r.options.Agent, AgentVersion: r.options.AgentVersion, Task: at.task, Source: step.SourceEval,
			Evaluation: r.evaluation.ID, Variant: at.variant, Trial: &at.trial,
		},
	}
	release, ok := t.takeTurn(ctx)
	if !ok {
		return result, nil
	}
	defer release()
	if t.folder, err = newFolder(t.task.Files); err != nil {
		return result, fmt.Errorf("making a trial's folder: %w", err)
	}
	if r.options.KeepFolders {
		result.Folder = t.folder.work
		t.log.notef("working folder: %s", result.Folder)
	} else {
		defer t.folder.remove()
	}
	run, err := t.betweenHooks(ctx)
	doc, closeErr := run.Close(context.WithoutCancel(ctx), t.ending)
	if err = errors.Join(err, closeErr); err != nil {
		return result, err
	}
	if doc, err = r.options.judged(ctx, doc); err != nil {
		return result, err
	}
	result.Document, result.Log = doc, r.logPath(run.TraceID, t.labels)
	return result, r.saveLog(result.Log, &t.log)
}

// betweenHooks always opens a run, so that even a failed setup is on record.
func (t *trial) betweenHooks(ctx context.Context) (run *engine.Run, err error) {
	setup, teardown := t.hooks()
	t.ending.CloseReason, t.ending.Replay = step.ClosedExit, t.options.Replay != nil
	t.spoil(t.runHooks(ctx, setup))
	run = t.engine.OpenRun(t.labels)
	if t.ending.Spoiled == "" {
		err = t.play(ctx, run)
	}
	if ctx.Err() != nil || err != nil {
		t.ending.CloseReason, t.ending.Spoiled = step.ClosedInterrupted, interruption
	}
	t.spoil(t.runHooks(context.WithoutCancel(ctx), teardown))
	for _, attachment := range t.attachments {
		if attachment.Finish != nil {
			err = errors.Join(err, attachment.Finish(&t.ending))
		}
	}
	return run, err
}

// spoil keeps the first way in which the environment failed the trial.
func (t *trial) spoil(cause error) {
	if cause != nil {
		t.log.notef("spoiled: %v", cause)
		t.ending.Spoiled = cmp.Or(t.ending.Spoiled, t.engine.Redactor.String(cause.Error()))
	}
}

func (t *trial) timeout() time.Duration { return cmp.Or(t.task.Timeout, t.options.Timeout) }

// play puts the agent into the task's world, and notes what it left behind.
func (t *trial) play(ctx context.Context, run *engine.Run) error {
	told, err := t.briefing(run)
	if err != nil {
		return err
	}
	if err := t.attach(run); err != nil {
		return err
	}
	mocks, faults := t.plan.New(), world.NewFaults(t.task.Faults, t.seed)
	network := world.NewNetwork(slices.Concat(t.options.AllowHosts, t.task.AllowHosts), min(t.timeout()/2, longestSilence))
	leave := t.active.add(run.ID, t.wire(network, mocks, faults))
	t.converse(ctx, told, mocks)
	leave()

	t.ending.Files, t.ending.World, t.ending.UnfiredFaults = t.folder.written(), mocks.State(), faults.Unfired()
	t.spoil(mocks.Mistake())
	t.spoil(network.Outage())
	return nil
}

func (t *trial) attach(run *engine.Run) error {
	attempt := Attempt{trial: t, Run: run, Labels: t.labels, Log: &t.log, Places: run.Places(), Stem: strings.TrimSuffix(t.logPath(run.TraceID, t.labels), ".log")}
	attempt.Places["workdir"] = t.folder.work
	for _, extend := range t.options.Extensions {
		attachment, err := extend(attempt)
		if err != nil {
			return err
		}
		t.attachments = append(t.attachments, attachment)
	}
	return nil
}

// wire lists a trial's interceptors from the upstream to the agent.
func (t *trial) wire(network, mocks, faults traffic.Interceptor) (w wiring) {
	w.layers = append(w.layers, network)
	if t.options.Pin {
		w.layers = append(w.layers, world.Pin{Seed: t.options.Seed, Skipped: func() { t.unpinned.Add(1) }})
	}
	for _, attachment := range t.attachments {
		if w.layers = append(w.layers, attachment.Back); attachment.Observer != nil {
			w.observers = append(w.observers, attachment.Observer)
		}
	}
	w.layers = append(w.layers, mocks, faults)
	return w
}

// converse goes back and forth between the user and the agent until one of them is done.
func (t *trial) converse(ctx context.Context, told agent.Trial, mocks *world.World) {
	ctx, cancel := context.WithTimeout(ctx, t.timeout())
	defer cancel()
	var said string
	said, t.ending.InputVariant = inputOf(t.task, t.options.InputVariants, *t.labels.Trial, rand.New(rand.NewPCG(t.seed, 0)))
	person, err := newUser(t.task.User, said, mocks.Called, t.understudy)
	t.spoil(err)
	conversation := t.agent.Begin(ctx, told)
	for err == nil && said != "" {
		t.log.notef("user: %s", strings.TrimSpace(said))
		if t.ending.Output, err = conversation.Say(said); err == nil {
			said, err = person.reply(ctx, t.ending.Output)
			t.improvised = person.improvised
			t.spoil(err)
		} else if errors.Is(err, agent.ErrUnavailable) && ctx.Err() == nil {
			t.spoil(fmt.Errorf("the agent: %w", err))
		} else {
			t.log.notef("the agent failed: %v", err)
		}
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		t.ending.CloseReason = step.ClosedTimeout
		t.log.notef("stopped after %s", t.timeout())
	}
	t.ending.ExitCode = conversation.End()
}
