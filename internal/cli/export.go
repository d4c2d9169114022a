package cli

import (
	"bufio"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/export"
	"github.com/wirescore/wirescore/store"
)

type exportOptions struct {
	filter      runFilter
	format, out string
	noContent   bool
}

func (a *app) exportCommand() *cobra.Command {
	var o exportOptions
	cmd := &cobra.Command{
		Use:   "export [ID...]",
		Short: "Write stored runs as OTLP/JSON or chat transcripts",
		Long: `Write stored runs, one a line: those named, those that the flags select, or else all.
'wirescore score' reads both formats. OTLP/JSON keeps everything. A transcript holds only
messages: no times, tokens, tool annotations, exit code, files or final world.`,
		Example: `  wirescore export last > run.otlp.json
  wirescore export --outcome failed --since 24h --format transcript --out failures.jsonl`,
		RunE: a.withStore(o.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.format, "format", "otlp", "otlp or transcript")
	flags.StringVarP(&o.out, "out", "o", "", "write to this `file`")
	flags.BoolVar(&o.noContent, "no-content", false, "leave prompts, arguments and results out of OTLP")
	o.filter.addFlags(cmd)
	return cmd
}

func (o *exportOptions) run(cmd *cobra.Command, refs []string, db *store.Store) (err error) {
	if err := oneOf("--format", o.format, "otlp", "transcript"); err != nil {
		return err
	}
	if o.noContent && o.format == "transcript" {
		return errors.New("a transcript is nothing but content; use --no-content with --format otlp")
	}
	var out *bufio.Writer
	var file *os.File
	defer func() {
		if file != nil {
			err = errors.Join(err, file.Close())
		}
	}()
	var problems []error
	for doc, err := range o.filter.selectRuns(cmd.Context(), db, refs) {
		// The file is opened for the first run, so that a mistyped id does not empty it.
		if err == nil && out == nil {
			if file, err = createIfNamed(o.out); err != nil {
				return err
			} else if o.out != "" {
				cmd.SetOut(file)
			}
			out = bufio.NewWriter(cmd.OutOrStdout())
		}
		if err == nil && o.format == "transcript" {
			err = export.Transcript(out, doc)
		} else if err == nil {
			err = export.OTLP(out, doc, !o.noContent)
		}
		if err != nil {
			problems = append(problems, err)
		}
	}
	switch {
	case out != nil:
		return errors.Join(append(problems, out.Flush())...)
	case problems == nil:
		return errors.New("no stored run matches; 'wirescore runs' lists them")
	default:
		return errors.Join(problems...)
	}
}
