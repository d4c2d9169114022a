package judge

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// seat is one judge with one prompt.
type seat struct {
	*line
	who   Model
	guide guide
	chat  chat
	// level is the strictest form of request that the server has taken.
	level atomic.Int32
}

func (j *Judge) seat(m Model) {
	l, send := j.lineTo(m.Endpoint), j.openAIChat
	if m.speaksAnthropic() {
		send = j.anthropicChat
	}
	for _, g := range guides(j.config.TwoPrompts) {
		j.panel = append(j.panel, &seat{line: l, who: m, guide: g, chat: send(m.Endpoint)})
	}
}

// Setup names the judges and the versions of their guides. It is empty with no judge.
func (j *Judge) Setup() string {
	names := make([]string, len(j.panel))
	for i, s := range j.panel {
		names[i] = s.blank().Name()
	}
	return strings.Join(names, ", ")
}

// Ask puts a question to every judge. It is for calibration: it shows no examples, and knows of no agent's family.
func (j *Judge) Ask(ctx context.Context, brief review.Brief) []scoring.Verdict {
	return j.poll(ctx, &step.Run{}, brief, nil)
}

func (j *Judge) poll(ctx context.Context, run *step.Run, brief review.Brief, examples []review.Example) []scoring.Verdict {
	if refusal := j.refuseRelative(run); refusal != nil {
		return refusal
	}
	verdicts := make([]scoring.Verdict, len(j.panel))
	var wg sync.WaitGroup
	for i, s := range j.panel {
		wg.Go(func() { verdicts[i] = s.verdict(ctx, s.guide.prompt(brief, examples)) })
	}
	wg.Wait()
	return verdicts
}

// refuseRelative stops the whole panel, since the others could decide nothing alone.
func (j *Judge) refuseRelative(run *step.Run) []scoring.Verdict {
	for _, s := range j.panel {
		if relative := s.who.relativeIn(run); relative != "" && !j.config.AllowSameFamily {
			j.metrics.calls.WithLabelValues(s.model, "same_family").Inc()
			v := s.blank()
			v.Error = fmt.Sprintf("%s is of the same family as the agent's %s; use another judge, or give --allow-same-family", s.model, review.Shorten(relative, 80))
			return []scoring.Verdict{v}
		}
	}
	return nil
}

func (s *seat) blank() scoring.Verdict {
	return scoring.Verdict{By: scoring.ByJudge, Model: s.model, Guide: s.guide.version()}
}

func (s *seat) verdict(ctx context.Context, p prompt) scoring.Verdict {
	var a answer
	err := s.cached(ctx, []string{p.System, p.User}, &a, func() error {
		return s.call(ctx, len(p.System)+len(p.User), s.config.MaxOutputTokens, func(ctx context.Context) (usage, error) {
			reply, used, err := s.send(ctx, p)
			if err == nil {
				a, err = parseAnswer(reply, p.Verdicts)
			}
			return used, err
		})
	})
	v := s.blank()
	if err != nil {
		v.Error = s.model + ": " + s.describe(err)
	} else if v.Reasoning = a.Reasoning; a.Verdict != unsure {
		v.Choice = a.Verdict
	}
	return v
}

// send asks for less when a server refuses a temperature or a schema, as reasoning models and some gateways do.
func (s *seat) send(ctx context.Context, p prompt) (string, usage, error) {
	for level := strictness(s.level.Load()); ; level++ {
		reply, used, err := s.chat(ctx, p, level)
		if err == nil {
			s.level.Store(int32(level))
		}
		if !refusedAsInvalid(err) || level == plainText {
			return reply, used, err
		}
	}
}
