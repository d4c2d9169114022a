package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/child"
	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// childDrain is for requests that outlive the agent, such as those of its own children.
const childDrain = 200 * time.Millisecond

type runOptions struct {
	taskFile, out string
	labels        step.Labels
	tapes         replayFlags
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND [ARG...]",
		Short: "Run an agent through the proxy and print its scorecard",
		Long: `Run an agent through the proxy and print its scorecard on standard error.
The agent keeps its input, output and exit code, and needs no change.`,
		Example: `  wirescore run -- python agent.py
  wirescore run --task refund.yaml --out run.json -- node agent.js`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the agent's command, as in: wirescore run -- python agent.py")
			}
			return a.run(cmd, &o, exec.Command(args[0], args[1:]...))
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&o.taskFile, "task", "", "task `file` to score the run against")
	flags.StringVar(&o.labels.Task, "task-id", "", "`id` of the task, if the file holds several")
	flags.StringVar(&o.out, "out", "", "write the run document to `file`")
	flags.StringVar(&o.labels.Agent, "agent", "", "the agent's `name` (default: that of its script)")
	flags.StringVar(&o.labels.AgentVersion, "agent-version", "", "the agent's `version`")
	o.tapes.addFlags(cmd, "file", "")
	a.addGuardFlag(cmd)
	a.addRuleFlags(cmd)
	a.addJudgeFlags(cmd)
	return cmd
}

func (a *app) run(cmd *cobra.Command, o *runOptions, agent *exec.Cmd) error {
	config, err := a.settings()
	if err != nil {
		return err
	}
	options := engine.Options{Version: buildVersion(), TapOptions: engine.TapOptions{
		Settings: config, Source: step.SourceRun, SoleRun: engine.NewRunID(), Logger: newLogger(cmd, slog.LevelWarn),
	}}
	if options.Tasks, err = o.prepare(agent, config.Tasks); err != nil {
		return err
	}
	// An agent's run can be long and costly, so a bad --out must show before it.
	out, err := createIfNamed(o.out)
	if err != nil {
		return err
	}
	defer out.Close()
	deck, err := o.tapes.tapeDeck(config)
	if err != nil {
		return err
	} else if deck != nil {
		options.Interceptors = append(options.Interceptors, deck)
	}

	j, err := a.openJudging(cmd, config, judgingOptions{tasks: options.Tasks})
	if err != nil {
		return err
	}
	defer j.close()

	eng, err := engine.Start(cmd.Context(), options)
	if err != nil {
		return err
	}
	// Only now are the judge's keys out of the environment.
	agent.Env = append(os.Environ(), agent.Env...)
	eng.Redactor.LearnProcess(agent.Env, agent.Args)
	run := eng.OpenRun(o.labels)
	deck.Start(run, o.labels)
	ending, err := runAgent(run, agent)
	misses, deckErr := deck.Stop(&ending)
	run.End(ending)
	eng.Tracer.CloseAll(ending.CloseReason)
	shutdownErr := eng.Shutdown(childDrain)
	if err != nil {
		return err
	}

	doc, err := run.Scored(cmd.Context())
	if doc != nil && err != nil {
		err, shutdownErr = fmt.Errorf("the run was scored but not stored: %w", err), nil
	}
	if err == nil {
		// Ctrl-C gives up on the judge, and shows the scorecard of the rules.
		ctx, stop := untilSignal(cmd.Context())
		doc, err = j.stored(ctx, doc)
		stop()
	}
	if doc != nil {
		printRun(terminal.NewPrinter(cmd.ErrOrStderr()), doc, eng)
		err = errors.Join(err, doc.WriteJSON(out), out.Close())
	}
	if printMisses(terminal.NewPrinter(cmd.ErrOrStderr()), misses); len(misses) > 0 {
		deckErr = errors.New("the agent left its recording")
	}
	return withAgentExit(*ending.ExitCode, errors.Join(err, deckErr, shutdownErr))
}

// prepare readies the agent's command and the run's labels. It returns the task, if one was named.
func (o *runOptions) prepare(agent *exec.Cmd, settingsTasks string) (*task.Set, error) {
	if agent.Err != nil && strings.Contains(agent.Args[0], " ") {
		return nil, errors.New("cannot start the command: give its words without quotes around them all, or pass them to sh -c")
	} else if agent.Err != nil {
		return nil, fmt.Errorf("cannot start the command: %w", agent.Err)
	}
	agent.Stdin, agent.Stdout, agent.Stderr = os.Stdin, os.Stdout, os.Stderr
	o.labels.Agent = cmp.Or(o.labels.Agent, agentName(agent.Args))
	if o.taskFile == "" && o.labels.Task == "" {
		return nil, nil
	}
	chosen, err := chooseTask(cmp.Or(o.taskFile, settingsTasks), o.labels.Task)
	if err != nil {
		return nil, err
	}
	o.labels.Task = chosen.ID
	agent.Env = []string{"WIRESCORE_TASK=" + chosen.ID, "WIRESCORE_INPUT=" + chosen.Input}
	return task.NewSet(chosen), nil
}

func runAgent(run *engine.Run, agent *exec.Cmd) (step.Ending, error) {
	var result child.Result
	variables, err := run.Environment()
	if err == nil {
		agent.Env = append(agent.Env, variables...)
		result, err = child.Run(agent)
	}
	switch {
	case err != nil:
		return step.Ending{CloseReason: step.ClosedExit, Spoiled: "the command could not be started"}, err
	case result.Interrupted:
		return step.Ending{CloseReason: step.ClosedInterrupted, ExitCode: &result.ExitCode}, nil
	default:
		return step.Ending{CloseReason: step.ClosedExit, ExitCode: &result.ExitCode}, nil
	}
}

func printRun(p *terminal.Printer, doc *scoring.Document, eng *engine.Engine) {
	p.Linef("")
	p.Scorecard(doc)
	for _, hint := range eng.Hints(&doc.Run) {
		p.Linef("\n%s", p.Paint(terminal.Yellow, terminal.SafeLines(hint)))
	}
}

// withAgentExit keeps the agent's own failure visible to scripts, whatever else went wrong.
func withAgentExit(code int, err error) error {
	if code == 0 {
		return err
	}
	if err != nil {
		printError(err)
	}
	return exitCode(code)
}

func chooseTask(path, id string) (*task.Task, error) {
	if path == "" {
		return nil, errors.New("--task-id needs --task, or tasks in the settings")
	}
	set, err := task.Load(path)
	switch {
	case err != nil:
		return nil, err
	case id == "" && len(set.Tasks) == 1:
		return set.Tasks[0], nil
	case id == "":
		return nil, fmt.Errorf("%s holds %d tasks; choose one with --task-id, or run them all with 'wirescore eval'", path, len(set.Tasks))
	case set.Get(id) == nil:
		return nil, fmt.Errorf("%s has no task %q", path, id)
	default:
		return set.Get(id), nil
	}
}

// agentName prefers the script to its interpreter. Other arguments may hold secrets.
func agentName(args []string) string {
	name := args[0]
	if len(args) > 1 {
		if info, err := os.Stat(args[1]); err == nil && info.Mode().IsRegular() {
			name = args[1]
		}
	}
	return strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
}

// createIfNamed gives a file that discards what is written if there is no name.
func createIfNamed(name string) (*os.File, error) {
	return os.OpenFile(cmp.Or(name, os.DevNull), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}
