package replay

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// difference is a field that two requests do not share. Either line may be empty.
type difference struct{ path, recorded, sent string }

func differences(recorded, sent []field) (all []difference) {
	lines := map[string]string{}
	for _, f := range recorded {
		lines[f.path] = f.line
	}
	for _, f := range sent {
		if lines[f.path] != f.line {
			all = append(all, difference{f.path, lines[f.path], f.line})
		}
		delete(lines, f.path)
	}
	for _, f := range recorded {
		if _, missing := lines[f.path]; missing {
			all = append(all, difference{f.path, f.line, ""})
		}
	}
	return all
}

// distance puts any request to the same address nearer than any to another.
func distance(all []difference) int {
	const otherAddress = 1 << 24
	if len(all) > 0 && all[0].path == "request" {
		return otherAddress + len(all)
	}
	return len(all)
}

func describe(all []difference) string {
	const most = 6
	var text strings.Builder
	for _, d := range all[:min(len(all), most)] {
		same := 0
		for same < min(len(d.recorded), len(d.sent)) && d.recorded[same] == d.sent[same] {
			same++
		}
		if d.recorded != "" {
			fmt.Fprintf(&text, "\n- %s", excerpt(d.path, d.recorded, same))
		}
		if d.sent != "" {
			fmt.Fprintf(&text, "\n+ %s", excerpt(d.path, d.sent, same))
		}
	}
	if len(all) > most {
		fmt.Fprintf(&text, "\n  and %d more fields", len(all)-most)
	}
	return text.String()
}

// excerpt shows a line around the first place where it differs.
func excerpt(path, line string, at int) string {
	const before, after = 40, 80
	if end := at + after; end < len(line) {
		line = line[:runeStart(line, end)] + "…"
	}
	if start := at - before; start > len(path)+len(": ") {
		line = path + ": …" + line[runeStart(line, start):]
	}
	return strings.ReplaceAll(line, "\n", `\n`)
}

func runeStart(text string, at int) int {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
