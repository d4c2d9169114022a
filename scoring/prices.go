package scoring

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/wirescore/wirescore/configs"
	"github.com/wirescore/wirescore/scoring/strictyaml"
)

// Prices is a price table, by model.
type Prices struct {
	// Date is when the prices were checked.
	Date   string           `yaml:"date"`
	Models map[string]Price `yaml:"models"`
}

// Price is what one model costs.
type Price struct {
	Rates `yaml:",inline"`
	Long  *LongPrice `yaml:"long"`
}

// LongPrice applies to the whole of a call that has more input tokens than Above.
type LongPrice struct {
	Above int64 `yaml:"above" min:"1"`
	Rates `yaml:",inline"`
}

// Rates are US dollars per million tokens. A cache tier that is nil costs what input does.
type Rates struct {
	Input      *float64 `yaml:"input" min:"0"`
	Output     *float64 `yaml:"output" min:"0"`
	Cached     *float64 `yaml:"cached" min:"0"`
	CacheWrite *float64 `yaml:"cache_write" min:"0"`
}

var defaultPrices = sync.OnceValue(func() *Prices { return builtIn[Prices]("prices.yaml", configs.Prices) })

// LoadPrices reads a price file. Its models replace or add to the built-in ones.
func LoadPrices(path string) (*Prices, error) {
	var own Prices
	if err := strictyaml.ReadFile(path, &own); err != nil {
		return nil, err
	}
	prices := &Prices{Date: cmp.Or(own.Date, defaultPrices().Date), Models: maps.Clone(defaultPrices().Models)}
	for model, price := range own.Models {
		if !price.complete() || price.Long != nil && (!price.Long.complete() || price.Long.Above == 0) {
			return nil, fmt.Errorf("%s: the price of %q is incomplete; give input and output, and for long also above", path, model)
		}
		prices.Models[strings.ToLower(model)] = price
	}
	return prices, nil
}

func (r Rates) complete() bool {
	return r.Input != nil && r.Output != nil && isFinite(*r.Input+*r.Output+valueOf(r.Cached)+valueOf(r.CacheWrite))
}

var modelVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([-@](20\d\d-?\d\d-?\d\d|00\d|latest))?(-v\d:\d+)?$`)
})

// Find looks a model up by its name, then without a gateway's prefix and a dated
// suffix. It never guesses from a family: gpt-4o-audio does not cost what gpt-4o does.
func (p *Prices) Find(model string) (Price, bool) {
	full := strings.ToLower(model)
	bare := full[strings.LastIndexByte(full, '/')+1:]
	if _, name, ok := strings.Cut(bare, "anthropic."); ok {
		bare = name
	}
	if strings.HasPrefix(bare, "claude-") {
		bare = strings.ReplaceAll(bare, ".", "-")
	}
	for _, name := range []string{full, bare} {
		if price, ok := p.Models[name]; ok {
			return price, true
		}
	}
	price, ok := p.Models[modelVersion().ReplaceAllString(bare, "")]
	return price, ok
}

// USD prices one call. It is 0 for a model without a price. Nil prices are the built-in ones.
func (p *Prices) USD(model string, input, output int64) float64 {
	if p == nil {
		p = defaultPrices()
	}
	price, _ := p.Find(model)
	inputUSD, outputUSD := price.charge(input, 0, 0, output)
	return inputUSD + outputUSD
}

// charge prices one call's input and output.
func (p Price) charge(input, cached, written, output int64) (inputUSD, outputUSD float64) {
	rates := p.Rates
	cached = min(cached, input)
	if p.Long != nil && input > p.Long.Above {
		rates = p.Long.Rates
	}
	at := func(rate *float64, tokens int64) float64 { return valueOf(rate) * float64(max(tokens, 0)) / 1e6 }
	inputUSD = at(rates.Input, input-cached-written) + at(cmp.Or(rates.Cached, rates.Input), cached) + at(cmp.Or(rates.CacheWrite, rates.Input), written)
	return inputUSD, at(rates.Output, output)
}

func valueOf[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
