package assemble

import (
	"strings"
	"unicode"

	"github.com/wirescore/wirescore/step"
)

// sameName reports whether the model's name for a tool is the observed one as
// a framework would rename it: in another case, with the server's name before
// it, or with a hash after it.
func (c *call) sameName(inferred *call) bool {
	if c.Name == inferred.Name {
		return true
	}
	called := inferred.nameWords()
	if inferred.looksHashed() {
		called = called[:strings.LastIndexByte(called, '_')]
	}
	own := c.nameWords()
	return own != "" && (strings.HasSuffix(called, own) || strings.HasSuffix(inferred.nameWords(), own))
}

// restoreNames gives a tool's own name to the calls that never reached its
// server, as when the framework refused their arguments.
func restoreNames(steps []*step.Step) {
	own := map[string]string{}
	for _, s := range steps {
		if s.Via == step.ViaMCP && s.CalledAs != "" {
			own[s.CalledAs] = s.Name
		}
	}
	for _, s := range steps {
		if name, renamed := own[s.Name]; renamed && !s.Observed {
			s.Name, s.CalledAs = name, s.Name
		}
	}
}

// looksHashed recognises a name that was cut to a provider's limit and made unique with a hash.
func (c *call) looksHashed() bool {
	words := c.nameWords()
	last := words[strings.LastIndexByte(words, '_')+1:]
	const shortestHash, providerLimit = 6, 63
	return last != "" && (len(c.Name) >= providerLimit || len(last) >= shortestHash && strings.Trim(last, "0123456789abcdef") == "")
}

// nameWords puts "_" before each word: getOrder, get-order and Get.Order are all "_get_order".
func (c *call) nameWords() string {
	if c.words != "" {
		return c.words
	}
	var words strings.Builder
	previous := '_'
	for _, r := range c.Name {
		if isWordRune(r) {
			if !isWordRune(previous) || unicode.IsUpper(r) && unicode.IsLower(previous) {
				words.WriteByte('_')
			}
			words.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	c.words = words.String()
	return c.words
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
