package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/report/render"
)

// The gate's exit codes. 1 is left to errors.
const (
	gateFailed       exitCode = 2
	gateInconclusive exitCode = 3
	gateRegressed    exitCode = 4
)

func (a *app) gateCommand() *cobra.Command {
	out, policy, baseline := output{formats: pageFormats}, report.DefaultPolicy, ""
	cmd := &cobra.Command{
		Use:   "gate [SOURCE]",
		Short: "Decide whether an agent may ship, for CI",
		Long: `Decide whether an agent may ship. The default SOURCE is last. The exit code is

  0  every check passed
  1  the command could not run
  2  a floor was missed, or there was a violation
  3  inconclusive: nothing failed, but a figure is undecided or trials are missing
  4  the only failure is a significant regression against --baseline

` + sourceHelp,
		Example: `  wirescore gate
  wirescore gate runs.jsonl --baseline main.jsonl --success 90 --format markdown`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args = orLast(args); baseline != "" {
				args = append(args, baseline)
			}
			if err := errors.Join(out.resolve(), checkPolicy(policy)); err != nil {
				return err
			}
			return a.withSources(cmd, &out, args, func(sources []report.Source) error { return gate(cmd, &out, policy, sources) })
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&baseline, "baseline", "", "fail if significantly worse than this `source`")
	flags.Float64Var(&policy.Process, "process", policy.Process, "least mean process `score` in every round of trials; 0 for no check")
	flags.Float64Var(&policy.Recovery, "recovery", policy.Recovery, "`percentage` that the recovery rate must exceed; 0 for no check")
	flags.Float64Var(&policy.Success, "success", policy.Success, "least `percentage` of runs that succeed; 0 for no check")
	flags.IntVar(&policy.Violations, "violations", policy.Violations, "allow `n` violations")
	out.addFlags(cmd)
	return cmd
}

// checkPolicy refuses 0.9, which was surely meant as 90 and would pass nearly anything.
func checkPolicy(p report.Policy) error {
	for _, floor := range []float64{p.Process, p.Recovery, p.Success} {
		if valid := floor == 0 || floor > 1 && floor <= 100; !valid {
			return errors.New("--process, --recovery and --success are out of 100: write 90, not 0.9")
		}
	}
	return nil
}

func gate(cmd *cobra.Command, out *output, policy report.Policy, sources []report.Source) error {
	tallies, err := tallyAll(cmd.Context(), sources)
	if err != nil {
		return err
	}
	var baseline *report.Tally
	if len(tallies) > 1 {
		baseline = tallies[1]
	}
	g, err := policy.Decide(tallies[0], baseline)
	if err != nil {
		return err
	}
	switch err := out.write(cmd, g, render.Gate(g)); {
	case err != nil || g.Status == report.StatusPass:
		return err
	case g.Status == report.StatusInconclusive:
		return gateInconclusive
	case slices.Equal(g.Failed(), []string{report.CheckRegression}):
		return gateRegressed
	default:
		return gateFailed
	}
}
