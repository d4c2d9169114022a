package scoring

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/wirescore/wirescore/configs"
	"github.com/wirescore/wirescore/scoring/strictyaml"
)

// Rubric holds every weight and threshold. configs/rubric.yaml explains each.
type Rubric struct {
	Weights struct {
		Process float64 `yaml:"process" min:"0"`
		Result  float64 `yaml:"result" min:"0"`
	} `yaml:"weights"`
	Dimensions struct {
		Soundness  float64 `yaml:"soundness" min:"0"`
		Efficiency float64 `yaml:"efficiency" min:"0"`
		Recovery   float64 `yaml:"recovery" min:"0"`
		Cost       float64 `yaml:"cost" min:"0"`
	} `yaml:"dimensions"`
	Penalties struct {
		Loop           float64 `yaml:"loop" min:"0"`
		Crash          float64 `yaml:"crash" min:"0"`
		LateCheckpoint float64 `yaml:"late_checkpoint" min:"0"`
		OverSteps      float64 `yaml:"over_steps" min:"0"`
		UnsoundStep    float64 `yaml:"unsound_step" min:"0"`
	} `yaml:"penalties"`
	Credit struct {
		Recovered float64 `yaml:"recovered" min:"0"`
		Reported  float64 `yaml:"reported" min:"0"`
	} `yaml:"credit"`
	Loops LoopThresholds `yaml:"loops"`
}

// LoopThresholds say how much repetition makes a loop.
type LoopThresholds struct {
	Repeats      int     `yaml:"repeats" min:"2"`
	Failures     int     `yaml:"failures" min:"2"`
	Rounds       int     `yaml:"rounds" min:"2"`
	LongestCycle int     `yaml:"longest_cycle" min:"1"`
	Writes       int     `yaml:"writes" min:"2"`
	Polls        int     `yaml:"polls" min:"2"`
	Similarity   float64 `yaml:"similarity" min:"0.1"`
}

var defaultRubric = sync.OnceValue(func() *Rubric { return builtIn[Rubric]("rubric.yaml", configs.Rubric) })

var defaultRubricHash = sync.OnceValue(func() string { return defaultRubric().Hash() })

func builtIn[T any](name string, data []byte) *T {
	value := new(T)
	if err := strictyaml.Unmarshal(name, data, value); err != nil {
		panic(err)
	}
	return value
}

// DefaultRubric returns a copy of the built-in rubric.
func DefaultRubric() *Rubric { return new(*defaultRubric()) }

// LoadRubric reads a rubric file. Keys that it leaves out keep their defaults.
func LoadRubric(path string) (*Rubric, error) {
	rubric := DefaultRubric()
	if err := strictyaml.ReadFile(path, rubric); err != nil {
		return nil, err
	}
	if err := rubric.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rubric, nil
}

func (r *Rubric) validate() error {
	w, d, p := r.Weights, r.Dimensions, r.Penalties
	switch {
	case !isFinite(w.Process + w.Result + d.Soundness + d.Efficiency + d.Recovery + d.Cost + p.Loop + p.Crash +
		p.LateCheckpoint + p.OverSteps + p.UnsoundStep + r.Credit.Recovered + r.Credit.Reported + r.Loops.Similarity):
		return errors.New("a value is infinite or not a number; give plain numbers")
	case w.Process+w.Result == 0:
		return errors.New("both weights are 0; raise weights.process or weights.result")
	case d.Soundness+d.Efficiency+d.Recovery+d.Cost == 0:
		return errors.New("all dimensions are 0; raise one, or set weights.process to 0")
	case r.Credit.Recovered > 1 || r.Credit.Reported > 1 || r.Loops.Similarity > 1:
		return errors.New("credit and loops.similarity are shares; give values up to 1")
	}
	return nil
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// Hash is the rubric's version. It depends on the values, not on how a file wrote them.
func (r *Rubric) Hash() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%+v", *r))
	return hex.EncodeToString(sum[:6])
}
