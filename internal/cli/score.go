package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

type scoreOptions struct {
	json, store bool
}

func (a *app) scoreCommand() *cobra.Command {
	var o scoreOptions
	cmd := &cobra.Command{
		Use:   "score FILE...",
		Short: "Score recorded traffic: HAR, OTLP/JSON or chat transcripts",
		Long: `Score recorded traffic: HAR files, OTLP/JSON exports or chat transcripts; "-" is standard input.
It exits 0 whatever the scores, and 1 if any input could not be read, after scoring the rest.`,
		Example: `  wirescore score capture.har
  wirescore score transcripts.jsonl --tasks tasks/ --json > runs.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error { return a.score(cmd, &o, files) },
	}
	cmd.Flags().BoolVar(&o.json, "json", false, "print a run document a line")
	cmd.Flags().BoolVar(&o.store, "store", false, "keep the runs in the store too")
	a.addTasksFlag(cmd)
	a.addRuleFlags(cmd)
	a.addJudgeFlags(cmd)
	return cmd
}

func (a *app) score(cmd *cobra.Command, o *scoreOptions, files []string) error {
	config, err := a.settings()
	if err != nil {
		return err
	}
	var db *store.Store
	if o.store {
		if db, err = store.Open(config.DataDir); err != nil {
			return err
		}
		defer db.Close()
	}
	j, err := a.openJudging(cmd, config, judgingOptions{})
	if err != nil {
		return err
	}
	defer j.close()
	out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	printer := terminal.NewPrinter(cmd.OutOrStdout())
	var problems []error
	show := func(doc *scoring.Document, err error) {
		if problems = append(problems, err); o.json {
			problems = append(problems, doc.WriteJSON(out))
		} else {
			printer.Scorecard(doc)
			printer.Linef("")
		}
	}
	runs, queue := 0, j.inOrder()
	recorded, err := engine.NewRecorded(config, func(doc *scoring.Document) {
		runs++
		queue.add(func() (*scoring.Document, error) { return j.fresh(cmd.Context(), doc, db) }, show)
	})
	if err != nil {
		return err
	}
	for _, name := range files {
		before := runs
		err := scoreFile(cmd, recorded, name)
		if problems = append(problems, err); err == nil && runs == before {
			fmt.Fprintf(cmd.ErrOrStderr(), "wirescore: %s holds no model or tool call\n", terminal.Safe(name))
		}
	}
	queue.flush()
	return errors.Join(append(problems, out.Flush())...)
}

func scoreFile(cmd *cobra.Command, recorded *engine.Recorded, name string) error {
	if name == "-" {
		return recorded.Score(cmd.Context(), "standard input", cmd.InOrStdin())
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name the files in it, as in: wirescore score %s", name, filepath.Join(name, "*.jsonl"))
	}
	return recorded.Score(cmd.Context(), name, file)
}
