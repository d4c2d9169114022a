package stitch

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/wirescore/wirescore/step"
)

// Config is what users may set about runs. Zero means the default.
type Config struct {
	// Idle closes a run that has had no traffic for this long.
	Idle time.Duration `yaml:"idle"`
	// ToolIdle takes the place of Idle while a tool's result is awaited.
	ToolIdle time.Duration `yaml:"tool_idle"`
	// MaxAge and MaxSteps close a run whose conversation then goes on in a new one.
	MaxAge   time.Duration `yaml:"max_age"`
	MaxSteps int           `yaml:"max_steps"`
	// MaxRuns and MaxBytes bound the open runs. Beyond them the quietest are closed as partial.
	MaxRuns  int `yaml:"max_runs"`
	MaxBytes int `yaml:"max_bytes"`
	// MaxCapture bounds the bytes that are kept of one body.
	MaxCapture int     `yaml:"max_capture"`
	Routes     []Route `yaml:"routes"`
}

func (c Config) withDefaults() Config {
	c.Idle = cmp.Or(c.Idle, 2*time.Minute)
	c.ToolIdle = max(cmp.Or(c.ToolIdle, 5*c.Idle), c.Idle)
	c.MaxAge = cmp.Or(c.MaxAge, max(6*time.Hour, c.ToolIdle))
	c.MaxSteps = cmp.Or(c.MaxSteps, 5000)
	c.MaxRuns = cmp.Or(c.MaxRuns, 100_000)
	c.MaxBytes = cmp.Or(c.MaxBytes, 128<<20)
	c.MaxCapture = cmp.Or(c.MaxCapture, 16<<20)
	return c
}

// Validate names the first setting that cannot work.
func (c Config) Validate() error {
	if min(c.Idle, c.ToolIdle, c.MaxAge) < 0 || min(c.MaxSteps, c.MaxRuns, c.MaxBytes, c.MaxCapture) < 0 {
		return errors.New("a limit on runs is negative: leave it out for the default")
	}
	for i, route := range c.Routes {
		switch {
		case route.Tool == "" || route.Host == "":
			return fmt.Errorf("route %d needs a host and a tool", i+1)
		case route.Path != "" && route.Path[0] != '/':
			return fmt.Errorf("route %d: path %q must start with /", i+1, route.Path)
		}
		switch route.Effect {
		case "", step.EffectRead, step.EffectWrite, step.EffectDestructive:
		default:
			return fmt.Errorf("route %d: effect %q is not read, write or destructive", i+1, route.Effect)
		}
	}
	return nil
}

// Route makes the plain HTTP requests that match it calls of a tool.
type Route struct {
	// Method is any if it is empty.
	Method string `yaml:"method"`
	// Host may have a port, and may start with "*." for any subdomain.
	Host string `yaml:"host"`
	// Path may have {name} for a segment, which becomes an argument, and a last * for any rest.
	Path   string      `yaml:"path"`
	Tool   string      `yaml:"tool"`
	Effect step.Effect `yaml:"effect"`
}

// match returns the values of the path's named segments.
func (r *Route) match(method string, u *url.URL) (url.Values, bool) {
	if r.Method != "" && !strings.EqualFold(r.Method, method) || !r.serves(u) {
		return nil, false
	}
	values := url.Values{}
	segments := strings.Split(strings.Trim(u.Path, "/"), "/")
	patterns := strings.Split(strings.Trim(cmp.Or(r.Path, "*"), "/"), "/")
	for i, pattern := range patterns {
		switch {
		case pattern == "*" && i == len(patterns)-1:
			return values, true
		case i >= len(segments):
			return nil, false
		case strings.HasPrefix(pattern, "{") && segments[i] != "":
			values.Set(strings.Trim(pattern, "{}"), segments[i])
		case pattern != segments[i] && pattern != "*":
			return nil, false
		}
	}
	return values, len(segments) == len(patterns)
}

func (r *Route) serves(u *url.URL) bool {
	want, name := strings.ToLower(r.Host), strings.ToLower(u.Hostname())
	if domain, wild := strings.CutPrefix(want, "*"); wild {
		return strings.HasSuffix(name, domain)
	}
	return want == name || want == strings.ToLower(u.Host)
}
