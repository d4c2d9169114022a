package cli

import (
	"cmp"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/report/render"
	"github.com/wirescore/wirescore/internal/runner"
	"github.com/wirescore/wirescore/internal/settings"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/step"
)

// exitInterrupted is what a shell reports after Ctrl-C.
const exitInterrupted = exitCode(130)

func (a *app) evaluate(cmd *cobra.Command, f *evalFlags) error {
	config, err := a.settings()
	if err != nil {
		return err
	}
	j, err := a.openJudging(cmd, config, judgingOptions{tasks: f.Tasks, proxy: f.proxy})
	if err != nil {
		return err
	}
	defer j.close()
	f.Judge = j.stored
	trials, err := runner.New(f.Options)
	if err != nil {
		return err
	}
	record, err := newEvalRecord(cmd.ErrOrStderr(), f.out, trials.Planned())
	if err != nil {
		return err
	}
	eng, err := startEvalEngine(cmd, config, f, trials)
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(cmd.Context())
	defer stop()
	// The agents have process groups of their own, so a closed terminal would not end them.
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	record.progress.begin()
	outcome, err := trials.Run(ctx, eng, record.add)
	err = errors.Join(err, record.close(), eng.Shutdown(childDrain))
	if outcome.ID == "" {
		return err
	}

	p := terminal.NewPrinter(cmd.OutOrStdout())
	render.Text(p, render.Summary(record.scores.Report()), false)
	printMisses(p, outcome.Misses)
	record.notes.print(p, outcome, eng)
	record.judged.printOpen(p)
	if record.notes.counted == outcome.Planned {
		p.Linef("See causes and failed cases with: wirescore report %s", outcome.ID)
		return err
	}
	if len(outcome.Misses) == 0 {
		p.Linef("Repeat the command with --resume to run the rest.")
	}
	if ctx.Err() != nil {
		return cmp.Or[error](err, exitInterrupted)
	}
	return cmp.Or[error](err, exitCode(1))
}

func startEvalEngine(cmd *cobra.Command, config *settings.Settings, f *evalFlags, trials *runner.Runner) (*engine.Engine, error) {
	options := engine.Options{Tasks: f.Tasks, Version: buildVersion(), TapOptions: engine.TapOptions{
		Settings: config, Address: f.proxy, Source: step.SourceEval, Logger: newLogger(cmd, slog.LevelWarn),
	}}
	options.Interceptors = append(options.Interceptors, trials)
	if f.proxy != "" {
		options.Token = os.Getenv("WIRESCORE_TOKEN")
	}
	return engine.Start(cmd.Context(), options)
}

// evalRecord takes each trial as it ends, so that --out is whole however the evaluation stops.
type evalRecord struct {
	out      func() (*os.File, error)
	opened   *os.File
	progress evalProgress
	scores   *report.Tally
	notes    *evalNotes
	judged   judgeTally
}

// newEvalRecord checks at once that out can be written, but empties it only for the first trial.
func newEvalRecord(progress io.Writer, out string, planned int) (*evalRecord, error) {
	if info, err := os.Stat(out); out != "" && (err != nil || info.Mode()&os.ModeNamedPipe == 0) {
		probe, err := os.OpenFile(out, os.O_WRONLY|os.O_CREATE, 0o600)
		if err != nil {
			return nil, err
		}
		_ = probe.Close()
	}
	return &evalRecord{
		out:      sync.OnceValues(func() (*os.File, error) { return createIfNamed(out) }),
		progress: evalProgress{out: progress, planned: planned}, notes: newEvalNotes(),
		scores: report.NewTally(report.Source{}, report.Options{}),
	}, nil
}

func (r *evalRecord) add(result runner.Result) (err error) {
	r.progress.add(result)
	r.notes.add(result)
	r.judged.add(result.Document, result.Document, nil)
	r.scores.Add(result.Document)
	if r.opened, err = r.out(); err != nil {
		return err
	}
	return result.WriteJSON(r.opened)
}

func (r *evalRecord) close() error {
	r.progress.end()
	if r.opened == nil {
		return nil
	}
	return r.opened.Close()
}

// evalProgress is a bar on a terminal, and a line a trial anywhere else.
type evalProgress struct {
	out           io.Writer
	planned, done int
	bar           *progressbar.ProgressBar
}

func (p *evalProgress) begin() {
	if file, ok := p.out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.bar = progressbar.NewOptions(p.planned, progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription("trials"),
			progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	}
}

func (p *evalProgress) add(result runner.Result) {
	if p.done++; p.bar != nil {
		_ = p.bar.Add(1)
		return
	}
	outcome := string(result.Outcome())
	if result.Spoiled != "" {
		outcome = "spoiled"
	}
	terminal.NewPrinter(p.out).Linef("%d/%d %-9s %s #%d", p.done, p.planned, outcome, terminal.Safe(trialName(result.Task, result.Variant)), *result.Trial)
}

func (p *evalProgress) end() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
