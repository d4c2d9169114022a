// Command accuracy measures wirescore's verdicts against labelled transcripts.
//
//	go run ./bench/accuracy -wirescore ./wirescore FILE...
//
// docs/scoring.md describes the labels. They are never shown to wirescore.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/scoring"
)

func main() {
	binary := flag.String("wirescore", "wirescore", "the program to measure")
	writes := flag.String("writes", "book_,cancel_,update_,send_,return_,exchange_,modify_", "prefixes of the names of tools that write")
	flag.Parse()
	if err := measure(os.Stdout, *binary, strings.Split(*writes, ","), flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func measure(out io.Writer, binary string, writes, paths []string) error {
	if len(paths) == 0 {
		return errors.New("name at least one file of labelled transcripts")
	}
	var runs []transcript
	for _, path := range paths {
		more, err := readTranscripts(path)
		if err != nil {
			return err
		}
		runs = append(runs, more...)
	}
	documents, err := scoreAll(binary, runs, writes)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "| Measure | wirescore | Three identical calls in a row |\n|---|---|---|")
	for _, m := range measures {
		var total, ours, plain int
		for i, run := range runs {
			if m.applies(run) {
				total++
				ours += count(m.hit(run, documents[i]))
				plain += count(run.threeIdenticalCalls())
			}
		}
		baseline := "-"
		if m.aboutLoops {
			baseline = fmt.Sprintf("%d of %d", plain, total)
		}
		fmt.Fprintf(out, "| %s | %d of %d | %s |\n", m.name, ours, total, baseline)
	}
	return nil
}

var measures = []struct {
	name       string
	aboutLoops bool
	applies    func(transcript) bool
	hit        func(transcript, *scoring.Document) bool
}{
	{"`succeeded` agrees with the reward", false, func(t transcript) bool { return t.Labels.Reward != nil }, func(t transcript, d *scoring.Document) bool {
		return (d.Scorecard.Succeeded != nil && *d.Scorecard.Succeeded) == t.rewarded()
	}},
	{"Loop found, where three calls in a row are labelled as repeats", true, transcript.sustainedRepetition, hasLoop},
	{"Loop found, where fewer calls are labelled as repeats", true, func(t transcript) bool { return len(t.Labels.Repetition) > 0 && !t.sustainedRepetition() }, hasLoop},
	{"Loop found, where no call is labelled as a repeat", true, func(t transcript) bool { return t.Labels.Reward == nil && len(t.Labels.Repetition) == 0 }, hasLoop},
	{"Loop alarm on a rewarded run", true, transcript.rewarded, hasLoop},
	{"A rewarded run fails for a reason other than its result", false, transcript.rewarded, func(_ transcript, d *scoring.Document) bool {
		return slices.ContainsFunc(d.Scorecard.Findings, func(f scoring.Finding) bool {
			return f.Severity == scoring.SeverityError && f.Kind != scoring.FindingAssertion
		})
	}},
	{"First wrong step is the labelled root cause", false, func(t transcript) bool { return t.Labels.RootCause != nil }, transcript.isRootCause},
	{"The same, where the label blames the agent", false, func(t transcript) bool {
		return t.Labels.RootCause != nil && t.Labels.RootCause.Agent != "User"
	}, transcript.isRootCause},
}

func hasLoop(_ transcript, d *scoring.Document) bool { return len(d.Scorecard.Loops) > 0 }

func count(hit bool) int {
	if hit {
		return 1
	}
	return 0
}
