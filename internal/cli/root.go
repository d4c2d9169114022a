// Package cli is wirescore's command line: one file a command.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/store"
)

// version is set by release builds.
var version string

// exitCode ends the program with that code and no further message.
type exitCode int

func (c exitCode) Error() string { return "exit status " + strconv.Itoa(int(c)) }

// Main runs the command that the process's arguments name, and returns its exit code.
func Main() int {
	paceGC()
	err := newRoot().Execute()
	if code, quiet := errors.AsType[exitCode](err); quiet {
		return int(code)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("%w\n'wirescore runs' lists what is stored in the data folder, which --data chooses", err)
	}
	if err != nil {
		printError(err)
		return 1
	}
	return 0
}

func printError(err error) {
	fmt.Fprintln(os.Stderr, "wirescore:", terminal.SafeLines(err.Error()))
}

func newRoot() *cobra.Command {
	a := &app{}
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "wirescore",
		Short: "Score an unmodified AI agent from the wire",
		Long: `wirescore watches an agent's model and tool traffic through a proxy, and says how
well the agent worked and why: checkpoints, loops, recovery from failures, safety.`,
		Example: `  wirescore demo
  wirescore run -- python agent.py
  wirescore eval suite/ -- python agent.py
  wirescore serve`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	a.addFlags(root)

	addGroup(root, "Watch an agent",
		a.demoCommand(),
		a.runCommand(),
		a.serveCommand(),
		a.proxyCommand(),
		gatewayCommand(),
		a.envCommand(),
		a.mcpCommand(),
		a.scoreCommand(),
	)
	addGroup(root, "Evaluate on tasks",
		a.initCommand(),
		a.evalCommand(),
		a.lintCommand(),
		a.coverageCommand(),
	)
	addGroup(root, "Read the results",
		a.runsCommand(),
		a.showCommand(),
		a.reportCommand(),
		a.compareCommand(),
		a.gateCommand(),
		a.failuresCommand(),
		a.uiCommand(),
	)
	addGroup(root, "Judge what rules cannot",
		a.judgeCommand(),
		a.reviewCommand(),
		a.calibrateCommand(),
	)
	addGroup(root, "Manage stored runs",
		a.rescoreCommand(),
		a.promoteCommand(),
		a.exportCommand(),
		a.pinCommand(),
		a.unpinCommand(),
		a.pruneCommand(),
	)
	root.AddCommand(mockMCPCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		if command.Args != nil {
			command.Args = withUsage(command.Args)
		}
		root.AddCommand(command)
	}
}

// withUsage adds what to type to cobra's bare count of arguments.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return fmt.Errorf("%w\nUsage: %s\nExamples:\n%s", err, cmd.UseLine(), cmd.Example)
		}
		return nil
	}
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, known := debug.ReadBuildInfo(); known && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
