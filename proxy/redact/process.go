package redact

import "strings"

// LearnProcess remembers the credentials in a process's NAME=value pairs and arguments.
// An agent that prints its environment shows keys that no request ever carries.
func (r *Redactor) LearnProcess(environment, args []string) {
	for _, pair := range environment {
		// POSTGRES_PASSWORD=postgres must not take a word out of every conversation.
		if name, value, _ := strings.Cut(pair, "="); !plainWord(value) {
			r.learnNamed(name, value)
		}
	}
	for i, arg := range args {
		if name, value, joined := strings.Cut(arg, "="); joined {
			r.learnNamed(name, value)
		} else if strings.HasPrefix(arg, "-") && i+1 < len(args) {
			r.learnNamed(arg, args[i+1])
		}
	}
}

func (r *Redactor) learnNamed(name, value string) {
	// As a variable's name, --key and --openai-key are doubtful ones, and not ordinary.
	c := classify(strings.ToUpper(strings.ReplaceAll(name, "-", "_")))
	if start, ok := c.secretIn(value); ok && !strings.HasPrefix(value, "--") {
		r.learn(value[start:])
	}
}

func plainWord(text string) bool {
	const longest = 15
	return len(text) <= longest && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == ""
}
