package scoring

import (
	"cmp"
	"math"
	"slices"

	"github.com/wirescore/wirescore/step"
)

// bytesPerToken estimates the size of a result. Only the split among tools rests on it.
const bytesPerToken = 4

// spend is an amount of tokens and what they cost.
type spend struct{ tokens, usd float64 }

func (s *spend) add(other spend, times float64) {
	s.tokens += other.tokens * times
	s.usd += other.usd * times
}

// bill is what one model call used.
type bill struct{ input, output spend }

// measureCost totals the model calls. One call of unknown usage or price makes the total unknown.
func (r *review) measureCost() {
	bills := make([]bill, len(r.steps))
	prices := map[string]*Price{}
	var input, output spend
	counted, priced, billed := true, true, false
	for i := range r.steps {
		s := &r.steps[i]
		if s.Kind != step.KindLLM || s.Status != step.StatusOK && s.InputTokens == nil {
			continue
		}
		billed = true
		counted = counted && s.InputTokens != nil && (s.OutputTokens != nil || s.Operation == "embeddings")
		if !counted {
			break
		}
		b := &bills[i]
		b.input.tokens, b.output.tokens = float64(*s.InputTokens), float64(valueOf(s.OutputTokens))
		if price := cmp.Or(r.priceOf(s.ResponseModel, prices), r.priceOf(s.Model, prices)); price != nil {
			b.input.usd, b.output.usd = price.charge(*s.InputTokens, valueOf(s.CachedTokens), valueOf(s.CacheWriteTokens), valueOf(s.OutputTokens))
		} else {
			priced = false
		}
		input.add(b.input, 1)
		output.add(b.output, 1)
	}
	cost := &r.card.Cost
	if billed && counted {
		cost.InputTokens, cost.OutputTokens = new(int64(input.tokens)), new(int64(output.tokens))
		if priced {
			cost.USD = new(roundUSD(input.usd + output.usd))
		}
	}
	r.costByTool(bills)
}

func (r *review) priceOf(model string, known map[string]*Price) *Price {
	price, seen := known[model]
	if !seen && model != "" {
		if found, ok := cmp.Or(r.scorer.Prices, defaultPrices()).Find(model); ok {
			price = &found
		}
		known[model] = price
	}
	return price
}

func roundUSD(usd float64) float64 { return math.Round(usd*1e9) / 1e9 }

// costByTool charges a tool for the reply that asked for it, and for its result
// in each later call of its thread until the history was cut.
func (r *review) costByTool(bills []bill) {
	type usage struct {
		calls int
		spend
	}
	// ahead is what one token of history costs from here on; room is the next call's input.
	type future struct {
		ahead spend
		room  float64
	}
	tools, futures := map[string]usage{}, make([]future, len(r.threads))
	for i := len(r.steps) - 1; i >= 0; i-- {
		s := &r.steps[i]
		f := &futures[r.threadOf[s.Thread].number]
		if c := r.callAt[i]; c != nil {
			u := tools[s.Name]
			size := min(f.room, math.Ceil(float64(len(s.Arguments)+len(s.Result))/bytesPerToken))
			f.room -= size
			u.calls++
			u.add(f.ahead, size)
			if c.reply >= 0 {
				u.add(bills[c.reply].output, 1/float64(r.requested[c.reply]))
			}
			tools[s.Name] = u
		} else if input := bills[i].input; input.tokens > 0 {
			f.ahead.add(input, 1/input.tokens)
			f.room = input.tokens
			if slices.Contains(s.ContextChanges, step.ChangeCompacted) || slices.Contains(s.ContextChanges, step.ChangeTrimmed) {
				f.ahead = spend{}
			}
		}
	}
	cost := &r.card.Cost
	for name, u := range tools {
		entry := ToolCost{Tool: name, Calls: u.calls}
		if cost.InputTokens != nil && !r.run.ContentOmitted {
			entry.Tokens = new(int64(math.Round(u.tokens)))
			if cost.USD != nil {
				entry.USD = new(roundUSD(u.usd))
			}
		}
		cost.ByTool = append(cost.ByTool, entry)
	}
	slices.SortFunc(cost.ByTool, func(a, b ToolCost) int {
		return cmp.Or(cmp.Compare(valueOf(b.USD), valueOf(a.USD)), cmp.Compare(valueOf(b.Tokens), valueOf(a.Tokens)), b.Calls-a.Calls, cmp.Compare(a.Tool, b.Tool))
	})
}
