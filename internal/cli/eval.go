package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/runner"
	"github.com/wirescore/wirescore/internal/runner/agent"
	"github.com/wirescore/wirescore/scoring/task"
)

// evalFlags is the command line of eval.
type evalFlags struct {
	runner.Options
	filter   runner.Filter
	base     agent.Spec
	matrix   string
	variants []string
	vary     []string
	proxy    string
	out      string
	tapes    replayFlags
}

func (a *app) evalCommand() *cobra.Command {
	f := &evalFlags{}
	command := &cobra.Command{
		Use:   "eval SUITE [flags] -- CMD...",
		Short: "Run an agent on a suite of tasks, in a mocked world",
		Long: `Runs every task of SUITE, a folder or a file, several times and scores each trial.

CMD gets the task's input on stdin and in WIRESCORE_INPUT, the task's id in
WIRESCORE_TASK, and the mocked tools' MCP server in WIRESCORE_MCP_URL. It prints
its answer. Each trial has its own folder and world, and the proxy lets it reach
only model APIs and the hosts that you allow.

The exit code is 0 whatever the scores, and not if trials are missing.`,
		Example: `  wirescore eval suite/ -- python agent.py
  wirescore eval suite/ --task 'refund_*' --trials 1 -- python agent.py
  wirescore eval suite/ --matrix matrix.yaml -- python agent.py
  wirescore eval suite/ --url http://localhost:8000/v1 --preset openai --proxy 127.0.0.1:8899`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.resolve(cmd, args); err != nil {
				return err
			}
			if err := a.resolveRecording(cmd, f); err != nil {
				return err
			}
			return a.evaluate(cmd, f)
		},
	}
	f.register(command)
	f.tapes.addFlags(command, "folder", " or stored evaluation")
	a.addGuardFlag(command)
	a.addRuleFlags(command)
	a.addJudgeFlags(command)
	return command
}

func (f *evalFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.IntVar(&f.Trials, "trials", runner.DefaultTrials, "trials for each task")
	flags.IntVar(&f.Parallel, "parallel", runner.DefaultParallel, "trials at a time; 1 for an endpoint with --proxy")
	flags.DurationVar(&f.Timeout, "timeout", runner.DefaultTimeout, "limit for a trial whose task names none")
	flags.StringVar(&f.out, "out", "", "write a run document a trial to this `file`")
	flags.StringVar(&f.Name, "name", "", "a `name` by which other commands can find this evaluation")
	flags.BoolVar(&f.Resume, "resume", false, "carry on where the same command left off")

	flags.StringSliceVar(&f.filter.Tasks, "task", nil, "only tasks with this `id`, in which * stands for any text")
	flags.StringSliceVar(&f.filter.Skip, "skip", nil, "leave out tasks with this `id`")
	flags.StringSliceVar(&f.filter.Tags, "tag", nil, "only tasks with this `tag`")
	flags.StringSliceVar(&f.filter.Categories, "category", nil, "only tasks of this `category`")
	flags.StringSliceVar(&f.filter.Difficulties, "difficulty", nil, "only tasks of this `tier`: easy, medium or hard")

	flags.StringVar(&f.Agent, "agent", "", "the agent's `name` (default: that of its script)")
	flags.StringVar(&f.AgentVersion, "agent-version", "", "the agent's `version`")
	flags.StringVar(&f.base.Dir, "dir", "", "run CMD in this `folder` instead of the trial's own")
	flags.BoolVar(&f.base.Chat, "chat", false, "keep CMD running for all turns, with a JSON line for each message")
	flags.StringVar(&f.base.URL, "url", "", "the agent's `URL`, in place of CMD; its key is $WIRESCORE_AGENT_KEY")
	flags.StringVar(&f.base.Preset, "preset", "", "the endpoint's `kind`: json (the default), openai or dify")
	flags.StringVar(&f.base.Model, "model", "", "the `model` to ask an openai endpoint for")
	flags.StringVar(&f.proxy, "proxy", "", "a fixed `address` for the proxy, for an endpoint to send its traffic to")
	flags.StringVar(&f.matrix, "matrix", "", "run every variant that this `file` describes")
	flags.StringSliceVar(&f.variants, "variant", nil, "only the matrix's variants with this `name`")

	flags.StringSliceVar(&f.AllowHosts, "allow", nil, "let the agent reach this real `host`, host:port or *.domain")
	flags.Int64Var(&f.Seed, "seed", 1, "seed for faults, input variants and --pin")
	flags.BoolVar(&f.Pin, "pin", false, "set temperature 0 and the seed on model calls")
	flags.StringSliceVar(&f.vary, "vary", nil, "add an input variant of this `kind` to every task: reorder, noise")
	flags.StringVar(&f.Hooks.Setup, "setup", "", "shell `command` to run before each trial")
	flags.StringVar(&f.Hooks.Teardown, "teardown", "", "shell `command` to run after each trial")
	flags.BoolVar(&f.Hooks.Parallel, "parallel-hooks", false, "let trials overlap despite --setup and --teardown")
	flags.IntVar(&f.Reruns, "reruns", runner.DefaultReruns, "further attempts at a trial that the environment spoiled")
	flags.BoolVar(&f.NoTraffic, "no-traffic", false, "do not keep each trial's raw traffic beside its log")
	flags.BoolVar(&f.KeepFolders, "keep", false, "keep the trials' working folders; each log names its own")
}

// resolve turns what was typed into the runner's options.
func (f *evalFlags) resolve(cmd *cobra.Command, args []string) error {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, f.base.Command = args[:dash], args[dash:]
	}
	if len(args) != 1 {
		return errors.New("name one suite, and put the agent's command after --, as in: wirescore eval suite/ -- python agent.py")
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	f.Suite, f.Bridge, f.Pause = args[0], []string{self, mockMCPCommandName}, 2*time.Second
	if f.Agent == "" && len(f.base.Command) > 0 {
		f.Agent = agentName(f.base.Command)
	}
	if f.proxy != "" && len(f.base.Command) == 0 && !cmd.Flags().Changed("parallel") {
		f.Parallel = 1
	}
	return errors.Join(f.resolveTasks(), f.resolveVariants(), f.resolveInputVariants())
}

func (f *evalFlags) resolveTasks() error {
	all, err := task.Load(f.Suite)
	if err == nil {
		f.Tasks, err = f.filter.Apply(all)
	}
	return err
}

func (f *evalFlags) resolveVariants() (err error) {
	switch {
	case f.matrix != "":
		f.Variants, err = runner.ReadMatrix(f.matrix, f.base, f.variants)
	case len(f.variants) > 0:
		err = errors.New("--variant picks from a matrix: add --matrix FILE")
	default:
		f.Variants = []runner.Variant{{Agent: f.base}}
	}
	return err
}

func (f *evalFlags) resolveInputVariants() error {
	for _, kind := range f.vary {
		variant, known := map[string]task.InputVariant{"reorder": {Reorder: true}, "noise": {Noise: "auto"}}[kind]
		if !known {
			return fmt.Errorf("--vary cannot be %q: use reorder, noise or both", kind)
		}
		f.InputVariants = append(f.InputVariants, variant)
	}
	return nil
}
