package runner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/internal/runner/agent"
	"github.com/wirescore/wirescore/scoring/strictyaml"
)

const maxVariants = 1000

// Variant is one agent under test. The only one of an evaluation needs no name.
type Variant struct {
	Name  string
	Agent agent.Spec
}

// ReadMatrix reads a file of axes, each a mapping from names to changes of the
// base agent, and gives every combination. Axes apply in the order of their
// names. If patterns are given, only variants whose names fit one are kept.
func ReadMatrix(path string, base agent.Spec, patterns []string) ([]Variant, error) {
	var axes map[string]map[string]agent.Spec
	if err := strictyaml.ReadFile(path, &axes); err != nil {
		return nil, err
	}
	if len(axes) == 0 {
		return nil, fmt.Errorf("%s has no axis: write one such as model: {small: {env: {MODEL: …}}}", path)
	}
	variants := []Variant{{Agent: base}}
	for _, axis := range slices.Sorted(maps.Keys(axes)) {
		if size := len(variants) * len(axes[axis]); size == 0 || size > maxVariants {
			return nil, fmt.Errorf("%s: with the axis %q the matrix has %d variants; it needs from 1 to %d", path, axis, size, maxVariants)
		}
		var crossed []Variant
		for _, so := range variants {
			for _, name := range slices.Sorted(maps.Keys(axes[axis])) {
				crossed = append(crossed, Variant{strings.TrimPrefix(so.Name+"/"+name, "/"), so.Agent.With(axes[axis][name])})
			}
		}
		variants = crossed
	}
	names := namesOf(variants)
	variants = slices.DeleteFunc(variants, func(v Variant) bool { return len(patterns) > 0 && !anyFits(patterns, []string{v.Name}) })
	if len(variants) == 0 {
		return nil, fmt.Errorf("no variant is called %s; %s has %s", strings.Join(patterns, " or "), path, strings.Join(names, ", "))
	}
	return variants, nil
}

func namesOf(variants []Variant) []string {
	var names []string
	for _, v := range variants {
		if v.Name != "" {
			names = append(names, v.Name)
		}
	}
	return names
}
