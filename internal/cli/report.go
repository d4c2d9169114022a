package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/report/render"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/store"
)

const sourceHelp = `A SOURCE is a name, then any filters, joined by commas:

  names    a file of run documents ("-" is standard input); an evaluation's id or name;
           last, last~1, …; live (production runs); all (every stored run)
  filters  variant=NAME  agent=NAME  version=VERSION  task=ID  since=7d  until=2026-06-30`

// casesOnScreen is the default number of failed cases in terminal text.
const casesOnScreen = 5

func (a *app) reportCommand() *cobra.Command {
	out := output{formats: []string{"text", "markdown", "html", "json", "csv", "junit"}}
	var options report.Options
	cmd := &cobra.Command{
		Use:   "report [SOURCE]",
		Short: "Sum runs up: overall, by kind of task, and each failure",
		Long:  "Sum runs up: overall, by kind of task, and each failure. The default SOURCE is last.\n\n" + sourceHelp,
		Example: `  wirescore report
  wirescore report nightly,variant=small --out report.html
  wirescore report live,agent=support,since=24h
  wirescore report runs.jsonl --format json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := out.resolve(); err != nil {
				return err
			}
			if options.Rows = out.format == "csv" || out.format == "junit"; out.format == "text" && !cmd.Flags().Changed("cases") {
				options.Cases = casesOnScreen
			}
			return a.withSources(cmd, &out, orLast(args), func(sources []report.Source) error {
				r, err := report.Load(cmd.Context(), sources[0], options)
				if err != nil {
					return err
				}
				return out.write(cmd, r, render.Report(r))
			})
		},
	}
	out.addFlags(cmd)
	cmd.Flags().IntVar(&options.Cases, "cases", report.DefaultCases, fmt.Sprintf("show at most `n` failed runs in full; %d in terminal text", casesOnScreen))
	cmd.Flags().BoolVar(&out.traces, "trace", false, "in terminal text too, show each failed run's full trace")
	return cmd
}

func orLast(args []string) []string {
	if len(args) == 0 {
		return []string{store.Last}
	}
	return args
}

// withSources opens the store only if a source is in it.
func (a *app) withSources(cmd *cobra.Command, out *output, names []string, use func([]report.Source) error) (err error) {
	var db *store.Store
	open := func() (_ *store.Store, err error) {
		if db == nil {
			db, err = a.openStore()
		}
		return db, err
	}
	defer func() {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}()
	sources := make([]report.Source, len(names))
	for i, name := range names {
		if sources[i], err = report.Parse(cmd.Context(), name, open); err != nil {
			return err
		}
		if out.overwrites(sources[i]) {
			return fmt.Errorf("--out would overwrite %s, which is being read; name another file", out.file)
		}
	}
	return use(sources)
}

// output is the flags that say how and where to write a report, a comparison or a gate.
type output struct {
	formats      []string
	format, file string
	json, traces bool
}

func (o *output) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.format, "format", "", strings.Join(o.formats, ", ")+"; by default the extension of --out decides")
	flags.StringVarP(&o.file, "out", "o", "", "write to this `file`")
	flags.BoolVar(&o.json, "json", false, "short for --format json")
	cmd.MarkFlagsMutuallyExclusive("json", "format")
}

func (o *output) resolve() error {
	byExtension := map[string]string{"md": "markdown", "html": "html", "htm": "html", "json": "json", "csv": "csv", "xml": "junit"}
	if o.json {
		o.format = "json"
	}
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(o.file), "."))
	o.format = cmp.Or(byExtension[o.format], o.format, byExtension[extension], "text")
	return oneOf("the format", o.format, o.formats...)
}

// overwrites keeps a slip of --out from destroying the runs.
func (o *output) overwrites(source report.Source) bool {
	target, _ := os.Stat(o.file)
	input, _ := os.Stat(source.File)
	return os.SameFile(input, target)
}

func (o *output) write(cmd *cobra.Command, data any, page *render.Page) error {
	if o.file == "" {
		return o.render(cmd.OutOrStdout(), data, page)
	}
	var content bytes.Buffer
	if err := o.render(&content, data, page); err != nil {
		return err
	}
	return os.WriteFile(o.file, content.Bytes(), 0o666)
}

func (o *output) render(w io.Writer, data any, page *render.Page) error {
	switch o.format {
	case "json":
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(data)
	case "markdown":
		return render.Markdown(w, page)
	case "html":
		return render.HTML(w, page)
	case "csv":
		return render.CSV(w, data.(*report.Report))
	case "junit":
		return render.JUnit(w, data.(*report.Report))
	default:
		render.Text(terminal.NewPrinter(w), page, o.traces)
		return nil
	}
}
