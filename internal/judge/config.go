package judge

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
)

// The defaults of [Embedder] were measured for paraphrase-multilingual-MiniLM-L12-v2; see docs/judge.md.
const (
	DefaultThreshold = 0.65
	DefaultCertain   = 0.95
	DefaultFloor     = 0.25
)

// The variables that configure a judge or an embedder start with these.
const (
	judgeVariable = "WIRESCORE_JUDGE"
	embedVariable = "WIRESCORE_EMBED"
)

const apiAnthropic = "anthropic"

// Config is the "judge" key of the settings. Its zero value calls no model.
type Config struct {
	Embedder Embedder `yaml:"embedder"`
	// Judges must all agree for a verdict to count.
	Judges []Model `yaml:"judges"`
	// TwoPrompts asks each judge twice, in different words.
	TwoPrompts      bool `yaml:"two_prompts"`
	AllowSameFamily bool `yaml:"allow_same_family"`

	// Timeout is for each attempt at a call.
	Timeout         time.Duration `yaml:"timeout" min:"0"`
	Retries         *int          `yaml:"retries" min:"0"`
	Concurrency     int           `yaml:"concurrency" min:"0"`
	MaxOutputTokens int64         `yaml:"max_output_tokens" min:"0"`
	MaxUSDPerDay    *float64      `yaml:"max_usd_per_day" min:"0"`
	MaxTokensPerDay *int64        `yaml:"max_tokens_per_day" min:"0"`

	// Sample is the share of live runs that are judged.
	Sample *float64 `yaml:"sample" min:"0"`
	// ReviewSample is the share of undisputed verdicts that go to the review queue.
	ReviewSample *float64 `yaml:"review_sample" min:"0"`
}

// Endpoint says where a model is served.
type Endpoint struct {
	// URL is a base URL, such as https://api.openai.com/v1.
	URL   string `yaml:"url"`
	Model string `yaml:"model"`
	// KeyEnv names the variable that holds the key. No other is ever read.
	KeyEnv string `yaml:"key_env"`
}

// Model is one judge.
type Model struct {
	Endpoint `yaml:",inline"`
	API      string `yaml:"api" oneof:"openai,anthropic"`
	// Family is for a model whose name does not tell it.
	Family string `yaml:"family"`
}

// Embedder is the model that matches by meaning.
type Embedder struct {
	Endpoint `yaml:",inline"`
	// Threshold is the cosine similarity from which a text says a point.
	Threshold float64 `yaml:"threshold" min:"0"`
	// Certain is the similarity from which a match stands although there is a judge to ask.
	Certain float64 `yaml:"certain" min:"0"`
	// Floor is the similarity below which a text is about something else.
	Floor *float64 `yaml:"floor"`
}

// Resolve returns the configuration with the environment's endpoints and the defaults filled in.
func (c Config) Resolve() (Config, error) {
	c.Judges = slices.Clone(c.Judges)
	if os.Getenv(judgeVariable+"_URL") != "" {
		c.Judges = append([]Model{{Endpoint: endpointIn(judgeVariable)}}, c.Judges[min(1, len(c.Judges)):]...)
	}
	if os.Getenv(embedVariable+"_URL") != "" {
		c.Embedder.Endpoint = endpointIn(embedVariable)
	}
	c.Embedder.Threshold = cmp.Or(c.Embedder.Threshold, DefaultThreshold)
	c.Embedder.Certain = cmp.Or(c.Embedder.Certain, DefaultCertain)
	c.Embedder.Floor = cmp.Or(c.Embedder.Floor, new(min(DefaultFloor, c.Embedder.Threshold)))
	c.Timeout, c.Retries, c.Concurrency = cmp.Or(c.Timeout, time.Minute), cmp.Or(c.Retries, new(2)), cmp.Or(c.Concurrency, 4)
	c.MaxOutputTokens = cmp.Or(c.MaxOutputTokens, 4096)
	c.MaxUSDPerDay, c.MaxTokensPerDay = cmp.Or(c.MaxUSDPerDay, new(5.0)), cmp.Or(c.MaxTokensPerDay, new(int64(5_000_000)))
	c.Sample, c.ReviewSample = cmp.Or(c.Sample, new(0.1)), cmp.Or(c.ReviewSample, new(0.1))
	return c, c.validate()
}

// Enabled reports whether a resolved configuration names any model.
func (c *Config) Enabled() bool { return len(c.Judges) > 0 || c.Embedder.URL != "" }

// OwnKeys names the variables that hold keys for wirescore alone, which an agent should not inherit.
func OwnKeys() []string { return []string{judgeVariable + "_KEY", embedVariable + "_KEY"} }

func endpointIn(prefix string) Endpoint {
	e := Endpoint{URL: os.Getenv(prefix + "_URL"), Model: os.Getenv(prefix + "_MODEL")}
	if os.Getenv(prefix+"_KEY") != "" {
		e.KeyEnv = prefix + "_KEY"
	}
	return e
}

func (c *Config) validate() error {
	var problems []error
	for _, m := range c.Judges {
		problems = append(problems, m.validate("judge", judgeVariable))
	}
	if c.Embedder.Endpoint != (Endpoint{}) {
		problems = append(problems, c.Embedder.validate("embedder", embedVariable))
	}
	if !(*c.Sample <= 1 && *c.ReviewSample <= 1 && c.Embedder.Threshold <= 1 && c.Embedder.Certain <= 1 && *c.Embedder.Floor <= c.Embedder.Threshold) {
		problems = append(problems, errors.New("judge: sample, review_sample, threshold and certain go up to 1, and floor up to threshold"))
	}
	return errors.Join(problems...)
}

// validate quotes neither the URL nor key_env, since either may hold a key by mistake.
func (e Endpoint) validate(role, variable string) error {
	switch u, err := url.Parse(e.URL); {
	case err != nil || u.Host == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https":
		return fmt.Errorf("the %s needs a base URL such as https://api.openai.com/v1, without a password; set url in the settings, or $%s_URL", role, variable)
	case e.Model == "":
		return fmt.Errorf("the %s has no model; set model in the settings, or $%s_MODEL", role, variable)
	case e.KeyEnv != "" && e.key() == "":
		return fmt.Errorf("the variable that key_env names for the %s %s is not set; key_env is a variable's name, not the key", role, e.Model)
	}
	return nil
}

func (e Endpoint) key() string { return strings.TrimSpace(os.Getenv(e.KeyEnv)) }

func (m Model) speaksAnthropic() bool {
	return m.API == apiAnthropic || m.API == "" && strings.HasPrefix(m.URL, "https://api.anthropic.com")
}
