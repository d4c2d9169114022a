package step

import "strings"

// HintPrefix begins the guard's hint, which is a tool's whole result or follows it after a blank line.
const HintPrefix = "[wirescore guard] "

// ErrorGuarded is the ErrorType of a call that the guard kept from its tool. It is no failure of the tool.
const ErrorGuarded = "guarded"

// WithoutHint gives a result as the tool itself gave it.
func WithoutHint(result string) string {
	own, _, _ := strings.Cut(result, "\n\n"+HintPrefix)
	return own
}
