package cli

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/runner"
	"github.com/wirescore/wirescore/internal/settings"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/proxy/replay"
	"github.com/wirescore/wirescore/proxy/tape"
	"github.com/wirescore/wirescore/store"
)

// replayFlags are the flags that 'eval' and 'run' share.
type replayFlags struct {
	record, replay string
	masks          []string
}

// addFlags names what holds a recording: a folder or a file.
func (f *replayFlags) addFlags(cmd *cobra.Command, holder, orElse string) {
	flags := cmd.Flags()
	flags.StringVar(&f.record, "record", "", "save the traffic, redacted, in this `"+holder+"`")
	flags.StringVar(&f.replay, "replay", "", "answer from the recording in this `"+holder+"`"+orElse+", and reach no network")
	flags.StringArrayVar(&f.masks, "mask", nil, "with --replay, ignore text that this `regexp` matches")
	cmd.MarkFlagsMutuallyExclusive("record", "replay")
}

func (f *replayFlags) compileMasks(config *settings.Settings) ([]*regexp.Regexp, error) {
	if f.replay == "" && len(f.masks) > 0 {
		return nil, errors.New("--mask is for a replay: add --replay. A recording needs no masks")
	}
	return replay.Config{Masks: slices.Concat(config.Replay.Masks, f.masks)}.Compile()
}

// resolveRecording finds what 'eval --replay' names: a folder, or else a stored evaluation.
func (a *app) resolveRecording(cmd *cobra.Command, f *evalFlags) error {
	config, err := a.settings()
	if err != nil {
		return err
	}
	f.Record, f.Guarded = f.tapes.record, config.Guard.Enabled
	masks, err := f.tapes.compileMasks(config)
	folder := f.tapes.replay
	if err != nil || folder == "" {
		return err
	}
	if info, statErr := os.Stat(folder); statErr != nil || !info.IsDir() {
		err = a.withStore(func(cmd *cobra.Command, _ []string, db *store.Store) error {
			evaluation, err := db.Evaluation(cmd.Context(), folder)
			folder = db.EvaluationDir(evaluation.ID)
			return err
		})(cmd, nil)
	}
	if err != nil {
		return fmt.Errorf("--replay takes a folder or a stored evaluation, and %s is no folder: %w", f.tapes.replay, err)
	}
	if f.Replay, err = runner.OpenRecording(folder, masks); err == nil && !cmd.Flags().Changed("trials") {
		f.Trials = f.Replay.Trials
	}
	return err
}

// tapeDeck gives 'run' its recorder or player, or nil if it needs neither.
func (f *replayFlags) tapeDeck(config *settings.Settings) (*engine.Deck, error) {
	masks, err := f.compileMasks(config)
	switch {
	case err != nil:
		return nil, err
	case f.replay != "":
		recorded, err := tape.ReadFile(f.replay)
		return engine.Replaying(recorded, masks), err
	case f.record != "":
		return engine.Recording(f.record)
	default:
		return nil, nil //nolint:nilnil // a nil deck does nothing
	}
}

func printMisses[Miss any](p *terminal.Printer, misses []Miss) {
	const most = 3
	for _, miss := range misses[:min(len(misses), most)] {
		p.Linef("\n%s %s", p.Paint(terminal.Red, "Replay miss:"), terminal.SafeLines(fmt.Sprint(miss)))
	}
	if len(misses) > 0 {
		p.Linef("\nIf the agent was meant to change, record it again. If the text differs every time, ignore it with --mask.")
	}
}
