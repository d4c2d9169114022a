package cli

import (
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/configs"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring/lint"
)

func (a *app) lintCommand() *cobra.Command {
	var strict, asJSON, schema bool
	cmd := &cobra.Command{
		Use:   "lint PATH...",
		Short: "Find mistakes in task files",
		Long: `Lint reads task files or folders, and reports each mistake with its file, line and a
suggestion. It also warns of checks that nothing could decide, or that repeating
the input would pass. It exits 1 if there is an error.`,
		Example: `  wirescore lint suite/
  wirescore lint --strict suite/ extra.yaml
  wirescore lint --schema > suite/task.schema.json`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if schema {
				_, err := cmd.OutOrStdout().Write(configs.TaskSchema)
				return err
			}
			if len(paths) == 0 {
				return errors.New("name a task file or folder, as in 'wirescore lint suite/'")
			}
			return lintPaths(cmd.OutOrStdout(), paths, strict, asJSON)
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "exit 1 on warnings too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object for each problem")
	cmd.Flags().BoolVar(&schema, "schema", false, "print the JSON Schema of task files, for editors")
	return cmd
}

func lintPaths(out io.Writer, paths []string, strict, asJSON bool) error {
	options := lint.Options{Embedder: os.Getenv("WIRESCORE_EMBED_URL") != "", Judge: os.Getenv("WIRESCORE_JUDGE_URL") != ""}
	printer, total, counts := terminal.NewPrinter(out), 0, map[lint.Severity]int{}
	for _, path := range paths {
		tasks, problems, err := lint.Path(path, options)
		if err != nil {
			return err
		}
		total += tasks
		for _, p := range problems {
			counts[p.Severity]++
			if !asJSON {
				p.Message = string(p.Severity) + ": " + p.Message
				printer.Linef("%s [%s]", terminal.Safe(p.Error.Error()), p.Rule)
			} else if err := json.NewEncoder(out).Encode(p); err != nil {
				return err
			}
		}
	}
	failures, warnings := counts[lint.SeverityError], counts[lint.SeverityWarning]
	if !asJSON {
		printer.Linef("%s, %s, %s", terminal.Plural(total, "task"), terminal.Plural(failures, "error"), terminal.Plural(warnings, "warning"))
	}
	if failures > 0 || strict && warnings > 0 {
		return exitCode(1)
	}
	return nil
}
