package verdict

import (
	"math"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// Summary is what metrics need to know of a run. It holds no content.
type Summary struct {
	RunID   string          `json:"-"`
	Agent   string          `json:"-"`
	Task    string          `json:"-"`
	Source  step.Source     `json:"-"`
	Outcome scoring.Outcome `json:"-"`
	// Scores run from 0 to 100, by dimension. One that could not be measured is absent.
	Scores []Score `json:"-"`

	Seconds     float64                     `json:"seconds,omitempty"`
	Replay      bool                        `json:"replay,omitempty"`
	Episodes    []Episode                   `json:"episodes,omitempty"`
	Loops       []scoring.LoopKind          `json:"loops,omitempty"`
	Checkpoints []scoring.CheckpointOutcome `json:"checkpoints,omitempty"`
	Causes      []scoring.Cause             `json:"causes,omitempty"`
	Violations  int                         `json:"violations,omitempty"`
	WastedSteps int                         `json:"wasted_steps,omitempty"`
	USD         float64                     `json:"usd,omitempty"`
	Models      []Calls                     `json:"models,omitempty"`
	Tools       []Calls                     `json:"tools,omitempty"`
}

// Score is one measured dimension.
type Score struct {
	Dimension string
	Value     float64
}

// Dimensions lists the names that a [Score] can have.
var Dimensions = []string{"total", "process", "result", "soundness", "efficiency", "recovery", "cost"}

// Episode is how one failure ended.
type Episode struct {
	Layer   scoring.Layer          `json:"layer"`
	Outcome scoring.EpisodeOutcome `json:"outcome"`
}

// Calls sums a run's calls of one model or tool.
type Calls struct {
	Name       string `json:"name"`
	OK         int    `json:"ok,omitempty"`
	Errors     int    `json:"error,omitempty"`
	Unanswered int    `json:"unanswered,omitempty"`
	// Millis and FirstChunkMillis have an entry for each call that was timed.
	Millis           []int64 `json:"ms,omitempty"`
	FirstChunkMillis []int64 `json:"first_chunk_ms,omitempty"`
	InputTokens      int64   `json:"input_tokens,omitempty"`
	OutputTokens     int64   `json:"output_tokens,omitempty"`
	CachedTokens     int64   `json:"cached_tokens,omitempty"`
	USD              float64 `json:"usd,omitempty"`
}

func summarise(doc *scoring.Document) Summary {
	card := &doc.Scorecard
	s := Summary{Replay: doc.Replay, Violations: card.Violations, WastedSteps: card.WastedSteps, USD: known(card.Cost.USD)}
	if !doc.Start.IsZero() {
		s.Seconds = max(0, doc.End.Sub(doc.Start).Seconds())
	}
	for i, value := range []*float64{card.Total, card.Process, card.Result, card.Dimensions.Soundness, card.Dimensions.Efficiency, card.Dimensions.Recovery, card.Dimensions.Cost} {
		if value != nil {
			s.Scores = append(s.Scores, Score{Dimensions[i], *value})
		}
	}
	for _, episode := range card.Episodes {
		if !episode.Guarded {
			s.Episodes = append(s.Episodes, Episode{episode.Layer, episode.Outcome})
		}
	}
	for _, loop := range card.Loops {
		s.Loops = append(s.Loops, loop.Kind)
	}
	for _, checkpoint := range card.Checkpoints {
		s.Checkpoints = append(s.Checkpoints, checkpoint.Outcome)
	}
	for _, finding := range card.Findings {
		if finding.Cause != "" && finding.Severity != scoring.SeverityNote {
			s.Causes = append(s.Causes, finding.Cause)
		}
	}
	s.Models, s.Tools = sumCalls(doc)
	return s
}

func sumCalls(doc *scoring.Document) (models, tools []Calls) {
	modelIndex, toolIndex := map[string]int{}, map[string]int{}
	for i := range doc.Steps {
		if s := &doc.Steps[i]; s.Kind == step.KindLLM {
			entry(&models, modelIndex, s.Model).add(s)
		} else {
			entry(&tools, toolIndex, s.Name).add(s)
		}
	}
	for _, cost := range doc.Scorecard.Cost.ByTool {
		if i, ok := toolIndex[cost.Tool]; ok {
			tools[i].USD = known(cost.USD)
		}
	}
	return models, tools
}

func entry(list *[]Calls, index map[string]int, name string) *Calls {
	i, ok := index[name]
	if !ok {
		i, index[name] = len(*list), len(*list)
		*list = append(*list, Calls{Name: name})
	}
	return &(*list)[i]
}

func (c *Calls) add(s *step.Step) {
	switch s.Status {
	case step.StatusError:
		if s.ErrorType != step.ErrorGuarded {
			c.Errors++
		}
	case step.StatusUnanswered:
		c.Unanswered++
	default:
		c.OK++
	}
	if !s.Start.IsZero() && s.End.After(s.Start) && s.Status != step.StatusUnanswered {
		c.Millis = append(c.Millis, s.End.Sub(s.Start).Milliseconds())
	}
	if s.FirstChunkSeconds > 0 {
		c.FirstChunkMillis = append(c.FirstChunkMillis, int64(math.Round(s.FirstChunkSeconds*1000)))
	}
	c.InputTokens += known(s.InputTokens)
	c.OutputTokens += known(s.OutputTokens)
	c.CachedTokens += known(s.CachedTokens)
}

// known adds nothing to a sum for a figure that is unknown.
func known[N int64 | float64](n *N) N {
	if n == nil {
		return 0
	}
	return *n
}
