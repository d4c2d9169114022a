package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/interchange"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

var errNoRunMatches = errors.New("no stored run matches; 'wirescore runs' lists them")

type exportOptions struct {
	filter      runFilter
	format, out string
	noContent   bool
	// lossy counts the runs that a transcript does not do justice to.
	lossy int
}

func (a *app) exportCommand() *cobra.Command {
	var o exportOptions
	cmd := &cobra.Command{
		Use:   "export [ID...]",
		Short: "Write stored runs as OTLP/JSON, chat transcripts or HAR",
		Long: `Write stored runs, one a line: those named, those that the flags select, or else all.
'wirescore score' reads each format. OTLP/JSON keeps everything. A transcript holds only
messages: no times, tokens, tool annotations, exit code, files or final world. A HAR is one
document with the raw traffic, redacted, of trials of 'wirescore eval'.`,
		Example: `  wirescore export last > run.otlp.json
  wirescore export --outcome failed --since 24h --format transcript --out failures.jsonl`,
		RunE: a.withStore(o.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.format, "format", "otlp", "otlp, transcript or har")
	flags.StringVarP(&o.out, "out", "o", "", "write to this `file`")
	flags.BoolVar(&o.noContent, "no-content", false, "leave prompts, arguments and results out of OTLP")
	o.filter.addFlags(cmd)
	return cmd
}

func (o *exportOptions) run(cmd *cobra.Command, refs []string, db *store.Store) error {
	if err := oneOf("--format", o.format, "otlp", "transcript", "har"); err != nil {
		return err
	}
	if o.noContent && o.format != "otlp" {
		return errors.New("a " + o.format + " is nothing but content; use --no-content with --format otlp")
	}
	if o.format == "har" {
		return o.writeHAR(cmd, refs, db)
	}
	var file *os.File
	var problems []error
	for doc, err := range o.filter.selectRuns(cmd.Context(), db, refs) {
		// The file is opened for the first run, so that a mistyped id does not empty it.
		if err == nil && file == nil {
			if file, err = o.open(cmd); err != nil {
				return err
			}
		}
		if err == nil {
			err = o.write(cmd.OutOrStdout(), doc)
		}
		if err != nil {
			problems = append(problems, err)
		}
	}
	if o.lossy > 0 {
		terminal.NewPrinter(cmd.ErrOrStderr()).Linef("wirescore: %s may score differently as a transcript, which shows no "+
			"crash, model failure, thread, annotation, file or world; OTLP keeps them", terminal.Plural(o.lossy, "run"))
	}
	if file != nil {
		problems = append(problems, file.Close())
	} else if problems == nil {
		return errNoRunMatches
	}
	return errors.Join(problems...)
}

// open makes the named file, if there is one, the command's output.
func (o *exportOptions) open(cmd *cobra.Command) (*os.File, error) {
	file, err := createIfNamed(o.out)
	if err == nil && o.out != "" {
		cmd.SetOut(file)
	}
	return file, err
}

func (o *exportOptions) write(w io.Writer, doc *scoring.Document) error {
	if o.format != "transcript" {
		return interchange.OTLP(w, doc, !o.noContent)
	}
	if !interchange.FitsTranscript(doc) {
		o.lossy++
	}
	return interchange.Transcript(w, doc)
}
