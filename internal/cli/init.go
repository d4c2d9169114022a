package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/configs"
	"github.com/wirescore/wirescore/examples"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/scoring/task"
)

const schemaFile = "task.schema.json"

func (*app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init DIR",
		Short: "Write the starter suite into a folder",
		Long: `Writes sixty tasks about a mock shop into DIR, a task a file, with the shop's data
and tools in suite.yaml and a JSON Schema for editors. It never overwrites: if any
of those files is there already, it writes nothing.`,
		Example: `  wirescore init suite
  wirescore eval suite -- python agent.py`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			files, err := starterFiles()
			if err != nil {
				return err
			}
			if err := writeNewFiles(args[0], files); err != nil {
				return err
			}
			printFirstSteps(terminal.NewPrinter(cmd.OutOrStdout()), args[0], len(files)-len([]string{task.SuiteFile, schemaFile}))
			return nil
		},
	}
}

// starterFiles gives the content of each file by its name.
func starterFiles() (map[string]string, error) {
	files := map[string]string{schemaFile: string(configs.TaskSchema)}
	suite := examples.Suite()
	return files, fs.WalkDir(suite, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(suite, name)
		files[name] = "# yaml-language-server: $schema=" + schemaFile + "\n" + string(text)
		return err
	})
}

// writeNewFiles writes all of the files or none, since tasks mixed with another suite's would extend the wrong world.
func writeNewFiles(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var created []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err == nil {
			created = append(created, path)
			_, err = file.WriteString(files[name])
			err = errors.Join(err, file.Close())
		}
		if err == nil {
			continue
		}
		if errors.Is(err, fs.ErrExist) {
			err = fmt.Errorf("%s already exists, so nothing was written; name a new or empty folder", path)
		}
		for _, path := range created {
			err = errors.Join(err, os.Remove(path))
		}
		return err
	}
	return nil
}

func printFirstSteps(p *terminal.Printer, dir string, tasks int) {
	dir = terminal.Safe(dir)
	p.Linef("Wrote %s to %s. Their shop and its tools are in %s.", terminal.Plural(tasks, "task"), dir, task.SuiteFile)
	dir = terminal.ShellWord(dir)
	p.Linef("\nYour agent reads the request on stdin, finds the tools at $WIRESCORE_MCP_URL and prints its answer.")
	p.Linef("\nTry one task, then all of them:")
	p.Linef("  wirescore eval %s --task basic_001 --trials 1 -- python agent.py", dir)
	p.Linef("  wirescore eval %s -- python agent.py", dir)
	p.Linef("\nAfter you add tasks of your own:")
	p.Linef("  wirescore lint %s", dir)
	p.Linef("  wirescore coverage %s", dir)
}
