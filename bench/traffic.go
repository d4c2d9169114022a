package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wirescore/wirescore/bench/internal/load"
)

const (
	roundLimit = 2 * time.Minute
	// slowRounds is all that slow streams get, since a round of them takes long.
	slowRounds = 3
	// openingTime spreads the starts of slow streams.
	openingTime = 2 * time.Second
)

// workload is a kind of traffic.
type workload struct {
	name, title       string
	sessions, clients int
	session           func(seed uint64) load.Session
	// slow has each client hold one stream. session is then only the warm-up.
	slow          bool
	streamed, mcp bool
}

func smallCall(seed uint64) load.Session        { return load.Conversation(seed, 0, 0) }
func longConversation(seed uint64) load.Session { return load.Conversation(seed, 50, 3500) }
func fastStream(seed uint64) load.Session       { return load.Stream(seed, 200) }
func mcpSession(seed uint64) load.Session       { return load.MCP(seed, 20) }

var workloads = []workload{
	{name: "calls", title: "2 KB calls, each its own run", sessions: 8000, clients: 1, session: smallCall},
	{name: "calls16", title: "2 KB calls, 16 at once", sessions: 12000, clients: 16, session: smallCall},
	{name: "conversations", title: "Conversations that grow to 200 KB in 51 requests", sessions: 60, clients: 1, session: longConversation},
	{name: "streams", title: "Streams of 200 events", sessions: 800, clients: 1, session: fastStream, streamed: true},
	{name: "mcp", title: "MCP sessions of 20 tool calls", sessions: 350, clients: 1, session: mcpSession, mcp: true},
	{name: "slow", title: "1,000 streams at once, of 50 events 100 ms apart", sessions: 1000, session: fastStream, streamed: true, slow: true},
}

// sample is one subject's round.
type sample struct {
	cpu, p50, p99, first time.Duration
	peak                 uint64
}

// player plays sessions and keeps count. It is safe for concurrent use.
type player struct {
	client  *load.Client
	mu      sync.Mutex
	sent    tally
	timings []load.Timing
}

func (p *player) play(ctx context.Context, session load.Session) error {
	timings, err := p.client.Play(ctx, session)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sent.runs, p.sent.steps = p.sent.runs+1, p.sent.steps+session.Steps
	p.timings = append(p.timings, timings...)
	return err
}

// drive plays one round.
func (r *rig) drive(ctx context.Context, w workload, p *player) error {
	group, ctx := errgroup.WithContext(ctx)
	sessions := r.scaled(w.sessions)
	if w.slow {
		crowd := load.NewCrowd(sessions)
		for i := range sessions {
			session := load.SlowStream(uint64(i+1), r.scaled(50), 100*time.Millisecond, crowd)
			group.Go(func() error { return p.play(ctx, session) })
			time.Sleep(openingTime / time.Duration(w.sessions))
		}
		return group.Wait()
	}
	var seeds atomic.Uint64
	end := time.Now().Add(r.roundTime)
	for range w.clients {
		group.Go(func() (err error) {
			for seed := seeds.Add(1); err == nil && seed <= uint64(sessions) && time.Now().Before(end); seed = seeds.Add(1) {
				err = p.play(ctx, w.session(seed))
			}
			return err
		})
	}
	return group.Wait()
}

func (in *instance) used() (usage, error) {
	if in.process == nil {
		return usage{}, nil
	}
	return in.usage()
}

// round measures one subject once. wirescore is stopped by it, and pays for its warm-up's run too.
func (r *rig) round(ctx context.Context, w workload, in *instance) (s sample, err error) {
	ctx, cancel := context.WithTimeout(ctx, roundLimit)
	defer cancel()
	p := &player{}
	if p.client, err = r.client(in); err != nil {
		return s, err
	}
	defer p.client.Close()
	if err := p.play(ctx, w.session(0)); err != nil {
		return s, err
	}
	p.timings = nil
	before, err := in.used()
	if err := errors.Join(err, r.drive(ctx, w, p)); err != nil {
		return s, err
	}
	after, err := in.used()
	if in.runs != nil {
		after, err = in.finish(ctx, p.sent)
	}
	last := func(t load.Timing) time.Duration { return t.Last }
	return sample{
		cpu: (after.cpu - before.cpu) / time.Duration(len(p.timings)), peak: after.peak,
		p50: quantile(p.timings, 0.5, last), p99: quantile(p.timings, 0.99, last),
		first: quantile(p.timings, 0.5, func(t load.Timing) time.Duration { return t.First }),
	}, err
}

// contender is a subject's part in one workload.
type contender struct {
	subject
	// running is kept between rounds, unless it is wirescore.
	running *instance
	samples []sample
	err     error
}

var errNoMCP = errors.New("it translates model calls, and does not relay MCP")

func (c *contender) measure(ctx context.Context, r *rig, w workload) error {
	if c.running == nil {
		in, err := c.start(r, ctx)
		if err != nil {
			return err
		}
		c.running = in
	}
	if w.mcp && c.running.route.Translates {
		return errNoMCP
	}
	s, err := r.round(ctx, w, c.running)
	c.samples = append(c.samples, s)
	if c.running.runs != nil {
		c.retire()
	}
	return err
}

func (c *contender) retire() {
	if c.running != nil {
		c.running.end()
		c.running = nil
	}
}

// compare runs a workload through every subject in turn, round after round. Only a peer may fail.
func (r *rig) compare(ctx context.Context, w workload) error {
	var contenders []*contender
	for i, s := range slices.Concat(builtIn, r.peers) {
		if s.name == direct || i >= len(builtIn) || r.subjects == nil || slices.Contains(r.subjects, s.name) {
			c := &contender{subject: s}
			defer c.retire()
			contenders = append(contenders, c)
		}
	}
	rounds := r.rounds
	if w.slow {
		rounds = min(rounds, slowRounds)
	}
	for range rounds {
		for _, c := range contenders {
			if c.err != nil {
				continue
			}
			if c.err = c.measure(ctx, r, w); c.err == nil {
				continue
			}
			if c.retire(); ctx.Err() != nil || slices.Contains([]string{direct, bare, tracing, serving}, c.name) {
				return fmt.Errorf("%s: %w", c.name, c.err)
			}
		}
	}
	r.printComparison(w, contenders)
	return nil
}
