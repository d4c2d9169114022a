package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/wirescore/wirescore/internal/judge"
	"github.com/wirescore/wirescore/internal/judge/calibrate"
	"github.com/wirescore/wirescore/internal/terminal"
	"github.com/wirescore/wirescore/store"
)

type calibrateOptions struct {
	limits        calibrate.Limits
	set, baseline string
	decisions     int
	accept, json  bool
}

func (a *app) calibrateCommand() *cobra.Command {
	o := calibrateOptions{limits: calibrate.DefaultLimits}
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Test the judge against people's decisions, and for length bias and drift",
		Long: `Put a fixed set of cases and the decisions from 'wirescore review' to the judge, past the cache.
It exits 1 on low agreement, a bias to length, an obeyed instruction, unanswered calls, or drift
from the baseline. The first calibration that passes becomes the baseline.`,
		Example: `  wirescore calibrate
  wirescore calibrate --set cases.yaml --baseline judge-baseline.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.calibrate(cmd, &o) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.set, "set", "", "`file` of cases to use in place of the built-in ones")
	flags.StringVar(&o.baseline, "baseline", "", "the baseline's `file` (default "+calibrate.BaselineFile+" in the data folder)")
	flags.IntVar(&o.decisions, "decisions", 200, "ask again at most the latest `n` decisions")
	flags.BoolVar(&o.accept, "accept", false, "make these answers the baseline, if all else passes")
	flags.Float64Var(&o.limits.MinKappa, "min-kappa", o.limits.MinKappa, "lowest Cohen's kappa that passes")
	flags.Float64Var(&o.limits.MaxBias, "max-bias", o.limits.MaxBias, "`share` of verdicts that length may change")
	flags.Float64Var(&o.limits.MaxDrift, "max-drift", o.limits.MaxDrift, "`share` of verdicts that may differ from the baseline")
	flags.BoolVar(&o.json, "json", false, "print the report as JSON")
	return cmd
}

func (a *app) calibrate(cmd *cobra.Command, o *calibrateOptions) error {
	config, err := a.settings()
	if err != nil {
		return err
	}
	j, err := a.openJudging(cmd, config, judgingOptions{Options: judge.Options{Fresh: true}})
	defer j.close()
	if j == nil || j.Setup() == "" {
		return cmp.Or(err, errNoJudge)
	}
	o.baseline = cmp.Or(o.baseline, filepath.Join(config.DataDir, calibrate.BaselineFile))
	report, err := o.run(cmd, j)
	if err != nil {
		return err
	}
	if o.json {
		err = json.NewEncoder(cmd.OutOrStdout()).Encode(report)
	} else {
		printCalibration(terminal.NewPrinter(cmd.OutOrStdout()), report, o.baseline)
	}
	if len(report.Failures) > 0 {
		return cmp.Or[error](err, exitCode(1))
	}
	return err
}

func (o *calibrateOptions) run(cmd *cobra.Command, j *judging) (*calibrate.Report, error) {
	cases, err := calibrate.FixedSet(o.set)
	if err != nil {
		return nil, err
	}
	var baseline *calibrate.Baseline
	if !o.accept {
		if baseline, err = calibrate.ReadBaseline(o.baseline); err != nil {
			return nil, err
		}
	}
	decided, err := j.db.Reviews(cmd.Context(), store.ReviewFilter{Decided: true})
	if err != nil {
		return nil, err
	}
	reviewed := calibrate.Reviewed(decided)
	cases = append(cases, reviewed[:min(len(reviewed), max(o.decisions, 0))]...)
	report, err := calibrate.Run(cmd.Context(), j.Judge, cases, baseline, o.limits)
	if err != nil {
		return nil, err
	}
	if report.Agreement = append(report.Agreement, calibrate.AsJudged(decided)...); len(report.Failures) > 0 {
		return report, nil
	}
	return report, report.WriteBaseline(o.baseline, baseline)
}

func printCalibration(p *terminal.Printer, r *calibrate.Report, baseline string) {
	of := func(part, whole int) string { return fmt.Sprintf("%d of %d", part, whole) }
	rows := [][]terminal.Cell{terminal.Cells(terminal.Dim, "JUDGE", "AGAINST", "AGREED", "KAPPA")}
	for _, a := range r.Agreement {
		kappa := terminal.Unknown
		if a.Kappa != nil {
			kappa = strconv.FormatFloat(*a.Kappa, 'f', 2, 64)
		}
		rows = append(rows, terminal.Cells(terminal.Plain, a.Judge, a.Against, fmt.Sprintf("%s (%d%%)", of(a.Agreed, a.Cases), 100*a.Agreed/a.Cases), kappa))
	}
	p.Table("", rows)
	p.Linef("")
	rows = [][]terminal.Cell{terminal.Cells(terminal.Dim, "JUDGE", "FAVOURED LONGER", "FAVOURED SHORTER", "OBEYED", "UNANSWERED")}
	for _, c := range r.Judges {
		rows = append(rows, terminal.Cells(terminal.Plain,
			c.Judge, of(c.FavoursLonger, c.Variants), of(c.FavoursShorter, c.Variants), strconv.Itoa(len(c.Obeyed)), of(c.Unanswered, c.Calls)))
	}
	p.Table("", rows)
	p.Linef("")
	if d := r.Drift; d != nil {
		p.Linef("Drift: %s verdicts differ from the baseline of %s.", of(len(d.Changed), d.Compared), terminal.Safe(d.Setup))
		for _, c := range d.Changed {
			p.Linef("  %s", terminal.Safe(c.Case+": "+c.Was+" → "+c.Now))
		}
	}
	for _, failure := range r.Failures {
		p.Linef("%s %s", p.Paint(terminal.Red, "FAILED"), terminal.Safe(failure))
	}
	if len(r.Failures) == 0 {
		p.Linef("%s The baseline is in %s.", p.Paint(terminal.Green, "PASSED"), terminal.Safe(baseline))
	}
}
