package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/proxy/tape"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

// writeHAR opens the file for the first run that has traffic, so that a mistyped id does not empty it.
func (o *exportOptions) writeHAR(cmd *cobra.Command, refs []string, db *store.Store) error {
	var file *os.File
	var archive *tape.HAR
	var problems []error
	for doc, err := range o.filter.selectRuns(cmd.Context(), db, refs) {
		var recorded *tape.Tape
		if err == nil {
			recorded, err = trafficOf(db, doc)
		}
		if err != nil {
			problems = append(problems, err)
			continue
		}
		if archive == nil {
			if file, err = o.open(cmd); err != nil {
				return err
			}
			archive = tape.NewHAR(cmd.OutOrStdout(), buildVersion())
		}
		archive.Add(recorded)
	}
	if archive == nil {
		return cmp.Or(errors.Join(problems...), errNoRunMatches)
	}
	return errors.Join(append(problems, archive.Close(), file.Close())...)
}

// trafficOf reads the raw traffic that was kept with a trial.
func trafficOf(db *store.Store, doc *scoring.Document) (*tape.Tape, error) {
	if doc.Evaluation != "" {
		folder := db.EvaluationDir(doc.Evaluation)
		entries, _ := os.ReadDir(folder) // a missing folder holds no traffic
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), fmt.Sprintf("-%.8s%s", doc.TraceID, tape.Extension)) {
				return tape.ReadFile(filepath.Join(folder, entry.Name()))
			}
		}
	}
	return nil, fmt.Errorf("run %s has no raw traffic: it is kept for the trials of 'wirescore eval'; use --format otlp", doc.ID)
}
