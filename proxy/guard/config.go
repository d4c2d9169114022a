package guard

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/wirescore/wirescore/proxy/alter"
	"github.com/wirescore/wirescore/step"
)

const (
	defaultRepeats = 3
	defaultRetries = 3
)

// Config is the settings under 'guard'.
type Config struct {
	Enabled bool `yaml:"enabled"`
	// Repeats says which identical call in a row is interrupted. Zero is the third.
	Repeats int `yaml:"repeats"`
	// Retries says which retry after errors is interrupted. Zero is the third, which is the fourth attempt.
	Retries int `yaml:"retries"`
	// Exempt names tools that are left alone; * stands for any text.
	Exempt []string `yaml:"exempt"`
}

// Validate finds values that cannot be used.
func (c *Config) Validate() error {
	switch {
	case c.Repeats < 0 || c.Repeats == 1:
		return errors.New("repeats must be at least 2, since a first call is no repeat")
	case c.Retries < 0:
		return errors.New("retries must be at least 1")
	}
	for _, pattern := range c.Exempt {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("exempt: %q is not a tool's name or a pattern such as get_*", pattern)
		}
	}
	return nil
}

func (c *Config) repeats() int { return cmp.Or(c.Repeats, defaultRepeats) }

func (c *Config) retries() int { return cmp.Or(c.Retries, defaultRetries) }

// patientWords name tools whose purpose is to be called again and again.
var patientWords = []string{"wait", "sleep", "poll", "scroll", "press", "next"}

// exempts tries each pattern with and without the prefixes that frameworks put before a name.
func (c *Config) exempts(name string) bool {
	if slices.ContainsFunc(step.NameWords(name), func(word string) bool { return slices.Contains(patientWords, word) }) {
		return true
	}
	for start := range len(name) {
		own := name[start:]
		fits := func(pattern string) bool { ok, _ := path.Match(pattern, own); return ok }
		if alter.SameTool(name, own) && slices.ContainsFunc(c.Exempt, fits) {
			return true
		}
	}
	return false
}
