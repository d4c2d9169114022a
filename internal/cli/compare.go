package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/report"
	"github.com/wirescore/wirescore/internal/report/render"
)

var pageFormats = []string{"text", "markdown", "html", "json"}

func (a *app) compareCommand() *cobra.Command {
	out := output{formats: pageFormats}
	cmd := &cobra.Command{
		Use:   "compare SOURCE SOURCE",
		Short: "Say whether the second set of runs is better or worse than the first",
		Long: `Say whether the second set of runs is better or worse than the first, by a test paired by
task; which tasks flipped; and how the causes of failure moved. It exits 0 whatever the verdict.
Given one SOURCE that has several variants, it prints their leaderboard.

` + sourceHelp,
		Example: `  wirescore compare last~1 last
  wirescore compare last,variant=small last,variant=large
  wirescore compare live,agent=support,version=1.4 live,agent=support,version=1.5
  wirescore compare before.jsonl after.jsonl --json`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := out.resolve(); err != nil {
				return err
			}
			return a.withSources(cmd, &out, args, func(sources []report.Source) error { return compare(cmd, &out, sources) })
		},
	}
	out.addFlags(cmd)
	return cmd
}

func compare(cmd *cobra.Command, out *output, sources []report.Source) error {
	tallies, err := tallyAll(cmd.Context(), sources)
	if err != nil {
		return err
	}
	if len(tallies) == 1 {
		r, err := tallies[0].Ranking()
		if err != nil {
			return err
		}
		return out.write(cmd, map[string]any{"leaderboard": r.Leaderboard}, render.Leaderboard(r))
	}
	c, err := report.Compare(tallies[0], tallies[1])
	if err != nil {
		return err
	}
	return out.write(cmd, c, render.Comparison(c))
}

func tallyAll(ctx context.Context, sources []report.Source) (tallies []*report.Tally, err error) {
	tallies = make([]*report.Tally, len(sources))
	for i, source := range sources {
		if tallies[i], err = source.Tally(ctx, report.Options{}); err != nil {
			return nil, err
		}
	}
	return tallies, nil
}
