package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/wirescore/wirescore/proxy/replay"
	"github.com/wirescore/wirescore/proxy/tape"
	"github.com/wirescore/wirescore/step"
)

// keepTraffic saves each attempt's raw traffic beside its log, and that of each trial that counts in the folder Record.
func (r *Runner) keepTraffic(a Attempt) (Attachment, error) {
	recorder := tape.NewRecorder(r.engine.Redactor)
	return Attachment{Observer: recorder, Back: recorder, Finish: func(ending *step.Ending) (err error) {
		recorded := recorder.Finish(tape.Head{
			Run: a.Run.TraceID, Labels: a.Labels, Spoiled: ending.Spoiled != "", Places: a.Places, User: a.trial.improvised,
		})
		if !r.options.NoTraffic {
			err = recorded.WriteFile(a.Stem + tape.Extension)
		}
		if r.options.Record != "" && !recorded.Spoiled {
			// The name is the same each time, so that a new recording takes the old one's place.
			name := fmt.Sprintf("%s-%04x%s", fileName(a.Labels), uint16(xxhash.Sum64String(a.Task+"\n"+a.Variant)), tape.Extension)
			err = errors.Join(err, recorded.WriteFile(filepath.Join(r.options.Record, name)))
		}
		return err
	}}, nil
}

// Recording is a folder of tapes to replay, one for each trial.
type Recording struct {
	Folder string
	// Trials is the highest trial number in it.
	Trials int
	masks  []*regexp.Regexp
	tapes  map[slot]string
}

// OpenRecording finds the tapes in a folder that --record wrote, or in that of a stored evaluation.
func OpenRecording(folder string, masks []*regexp.Regexp) (*Recording, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	recording := &Recording{Folder: folder, masks: masks, tapes: map[slot]string{}}
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasSuffix(name, tape.Extension) || strings.HasPrefix(name, ".") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		head, err := tape.ReadHead(path)
		if err != nil {
			return nil, err
		}
		if head.Trial != nil && !head.Spoiled {
			recording.tapes[slot{head.Variant, head.Task, *head.Trial}] = path
			recording.Trials = max(recording.Trials, *head.Trial)
		}
	}
	if len(recording.tapes) == 0 {
		return nil, fmt.Errorf("%s holds the traffic of no trial; make a recording with 'wirescore eval --record'", folder)
	}
	return recording, nil
}

// checkRecording finds the first planned trial that has no tape.
func (r *Runner) checkRecording() error {
	if r.options.Replay == nil {
		return nil
	}
	for j := range r.jobs {
		if at := r.slotOf(j); r.options.Replay.tapes[at] == "" {
			return fmt.Errorf("%s has no trial %d of %s; record it, or leave it out with --trials, --skip or --variant",
				r.options.Replay.Folder, at.trial, strings.TrimSpace(at.task+" "+at.variant))
		}
	}
	return nil
}

// replayTraffic answers from the trial's own tape. A miss spoils the trial, since it says nothing of how well the agent did.
func (r *Runner) replayTraffic(a Attempt) (Attachment, error) {
	recorded, err := tape.ReadFile(r.options.Replay.tapes[slot{a.Variant, a.Task, *a.Trial}])
	if err != nil {
		return Attachment{}, err
	}
	a.trial.understudy = &recital{recorded.User}
	player := replay.NewPlayer(recorded, replay.Options{Redactor: r.engine.Redactor, Masks: r.options.Replay.masks, Places: a.Places})
	return Attachment{Back: player, Finish: func(ending *step.Ending) error {
		misses := player.End(ending)
		for _, miss := range misses {
			_, _ = fmt.Fprintf(a.Log, "\n[wirescore] %s\n", miss)
		}
		if len(misses) > 0 {
			r.reporting.Lock()
			defer r.reporting.Unlock()
			r.misses = append(r.misses, fmt.Sprintf("%s #%d: %s", strings.TrimSpace(a.Task+" "+a.Variant), *a.Trial, misses[0]))
		}
		return nil
	}}, nil
}
