package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/judge"
	"github.com/wirescore/wirescore/internal/judge/calibrate"
	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/internal/settings"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/store"
)

// judgeFlags change the "judge" key of the settings.
type judgeFlags struct{ off, allowSameFamily bool }

// addJudgeFlags is for commands that judge when a judge is configured.
func (a *app) addJudgeFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.judgeFlags.off, "no-judge", false, "score by the rules alone, even if a judge or an embedder is configured")
	a.addFamilyFlag(cmd)
}

func (a *app) addFamilyFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.judgeFlags.allowSameFamily, "allow-same-family", false, "let a model judge an agent of its own family")
}

// judging is a judge with the store and the rules that it works on. Nil means that none is configured, and does nothing.
type judging struct {
	*judge.Judge
	db    *store.Store
	rules *processor.Rules
}

// judgingOptions are what commands add to the settings. All are optional.
type judgingOptions struct {
	judge.Options
	// tasks take the place of those that the settings name.
	tasks *task.Set
	// proxy is where this process's own proxy listens.
	proxy string
}

func (a *app) openJudging(cmd *cobra.Command, config *settings.Settings, o judgingOptions) (_ *judging, err error) {
	// An agent inherits the environment, and these keys are not for it.
	defer func() {
		for _, name := range judge.OwnKeys() {
			_ = os.Unsetenv(name)
		}
	}()
	if a.judgeFlags.off {
		return nil, nil
	}
	if o.Config, err = config.Judge.Resolve(); err != nil || !o.Config.Enabled() {
		return nil, err
	}
	o.Config.AllowSameFamily = o.Config.AllowSameFamily || a.judgeFlags.allowSameFamily
	files := config.Files()
	if o.tasks != nil {
		files.Tasks = ""
	}
	j := &judging{}
	if j.rules, err = files.Load(processor.Rules{Tasks: o.tasks}); err != nil {
		return nil, err
	}
	if o.Proxy, err = proxy.Outbound(config.Proxy, o.proxy); err != nil {
		return nil, err
	}
	if j.db, err = store.Open(config.DataDir); err != nil {
		return nil, err
	}
	o.Store, o.Prices = j.db, j.rules.Scorer.Prices
	j.Judge = judge.New(o.Options)
	// A baseline that cannot be read is for 'calibrate' to report.
	if last, _ := calibrate.ReadBaseline(filepath.Join(config.DataDir, calibrate.BaselineFile)); !o.Fresh && last != nil && j.Setup() != "" && last.Setup != j.Setup() {
		fmt.Fprintf(cmd.ErrOrStderr(), "wirescore: the judge or its guide has changed since %s was calibrated; run 'wirescore calibrate'\n", terminal.Safe(last.Setup))
	}
	return j, nil
}

func (j *judging) close() {
	if j != nil {
		_ = j.db.Close() // Every write has been committed.
	}
}

// stored gives a stored run its second scorecard. It always returns a document.
func (j *judging) stored(ctx context.Context, doc *scoring.Document) (*scoring.Document, error) {
	if j == nil {
		return doc, nil
	}
	return j.Stored(ctx, doc, j.rules)
}

// fresh judges a run that was just scored, and stores both its scorecards if db is not nil.
func (j *judging) fresh(ctx context.Context, doc *scoring.Document, db *store.Store) (*scoring.Document, error) {
	switch {
	case db != nil:
		if err := db.Save(ctx, doc); err != nil {
			return doc, err
		}
		return j.stored(ctx, doc)
	case j != nil:
		return j.Score(ctx, doc, review.RulesFor(j.rules, &doc.Run)), nil
	default:
		return doc, nil
	}
}

// inOrder judges several runs at once, and hands them on in the order in which they came.
type inOrder struct {
	width   int
	pending []chan func()
}

func (j *judging) inOrder() *inOrder {
	if j == nil {
		return &inOrder{}
	}
	return &inOrder{width: j.Concurrency()}
}

// add calls done on the caller's goroutine, within a later add or flush.
func (q *inOrder) add(work func() (*scoring.Document, error), done func(*scoring.Document, error)) {
	if q.width == 0 {
		done(work())
		return
	}
	q.drainTo(q.width - 1)
	result := make(chan func(), 1)
	q.pending = append(q.pending, result)
	go func() {
		doc, err := work()
		result <- func() { done(doc, err) }
	}()
}

func (q *inOrder) flush() { q.drainTo(0) }

func (q *inOrder) drainTo(left int) {
	for ; len(q.pending) > left; q.pending = q.pending[1:] {
		(<-q.pending[0])()
	}
}

var errNoJudge = errors.New("no judge is configured; set WIRESCORE_JUDGE_URL and WIRESCORE_JUDGE_MODEL, or judge in the settings")
