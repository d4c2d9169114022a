// Command bench measures wirescore beside other proxies, on Linux and on loopback only.
// docs/performance.md explains what it measures, and has the current figures.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	// parts and subjects are nil for the usual ones.
	parts, subjects     []string
	peers               []subject
	rounds              int
	scale               float64
	roundTime, soakTime time.Duration
	binary, transcripts string
	tools, caDir        string
	upstreamPort        int
}

// scaled applies -scale to a count.
func (o *options) scaled(count int) int { return max(int(float64(count)*o.scale), 1) }

// part is one table of the output.
type part struct {
	name string
	run  func(*rig, context.Context) error
}

const soak = "soak"

func parts() []part {
	var all []part
	for _, w := range workloads {
		all = append(all, part{w.name, func(r *rig, ctx context.Context) error { return r.compare(ctx, w) }})
	}
	return append(all, part{"rest", (*rig).rest}, part{"pipeline", (*rig).pipeline}, part{"score", (*rig).score},
		part{"growth", (*rig).growth}, part{"startup", (*rig).startup}, part{soak, (*rig).soak})
}

func main() {
	// The client and the upstream share this process, and their pauses would count as latency.
	debug.SetGCPercent(400)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	o, err := parse(args)
	if err != nil {
		return err
	}
	if runtime.GOOS != "linux" {
		return errors.New("CPU time and memory are read from /proc, so this needs Linux")
	}
	r, err := newRig(ctx, o, out)
	if err != nil {
		return err
	}
	defer r.close()
	fmt.Fprintf(out, "%s, %s, %d cores; medians of %d rounds.\n", runtime.Version(), runtime.GOARCH, runtime.NumCPU(), o.rounds)
	for _, p := range parts() {
		if slices.Contains(o.parts, p.name) || o.parts == nil && p.name != soak {
			if err := p.run(r, ctx); err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
		}
	}
	return nil
}

func parse(args []string) (o options, err error) {
	var partNames, subjectNames []string
	for _, p := range parts() {
		partNames = append(partNames, p.name)
	}
	for _, s := range builtIn {
		subjectNames = append(subjectNames, s.name)
	}
	home, _ := os.UserHomeDir() // without one, the peers are absent
	o.tools = cmp.Or(os.Getenv("WIRESCORE_TOOLS"), filepath.Join(home, ".cache", "wirescore-tools"))

	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.Func("only", "`parts` to run, of "+strings.Join(partNames, ",")+" (default all but soak)", listOf(partNames, &o.parts))
	flags.Func("subjects", "`names` to compare, of "+strings.Join(subjectNames, ",")+" (default all)", listOf(subjectNames, &o.subjects))
	flags.Func("peer", "a running proxy to add: name=N,pid=P and proxy=HOST:PORT or url=BASE; maybe ca=FILE, translates=true", func(text string) error {
		peer, err := parsePeer(text)
		o.peers = append(o.peers, peer)
		return err
	})
	flags.IntVar(&o.rounds, "rounds", 5, "rounds to take the median of")
	flags.DurationVar(&o.roundTime, "round-time", 2*time.Second, "a round starts no session after this, so a slow subject gets fewer")
	flags.Float64Var(&o.scale, "scale", 1, "share of the usual load, for a quick try")
	flags.DurationVar(&o.soakTime, "soak", 10*time.Minute, "length of the soak")
	flags.Func("transcripts", "`file` of transcripts for the score part", absolute(&o.transcripts))
	flags.Func("wirescore", "`binary` to measure (default a new build)", absolute(&o.binary))
	flags.Func("ca", "`folder` that keeps the upstream's authority, so that a -peer can trust its ca.pem", absolute(&o.caDir))
	flags.IntVar(&o.upstreamPort, "upstream-port", 0, "the upstream's port on 127.0.0.1, so that a -peer can point at it")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() > 0 || o.rounds < 1 || o.scale <= 0 || o.scale > 1 || min(o.roundTime, o.soakTime) <= 0 {
		return o, errors.New("give only flags, with counts and times above 0, and -scale above 0 and up to 1")
	}
	return o, nil
}

func listOf(known []string, list *[]string) func(string) error {
	return func(text string) error {
		*list = strings.Split(text, ",")
		for _, name := range *list {
			if !slices.Contains(known, name) {
				return fmt.Errorf("%q is none of %s", name, strings.Join(known, ","))
			}
		}
		return nil
	}
}

func absolute(path *string) func(string) error {
	return func(text string) (err error) {
		*path, err = filepath.Abs(text)
		return err
	}
}
