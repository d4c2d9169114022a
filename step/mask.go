package step

import (
	"regexp"
	"strings"
)

const masked = '#'

// onlyMasks matches a masked result with no other value in it, bare or as JSON: #Z, {"id":"#"} or ["#","#"].
var onlyMasks = regexp.MustCompile(`^(?:(?:[\s\[{]|["']\w+["']\s*:)*["']?#(?:Z|[+-][\d:]{2,5}| [A-Z]{3,4})?["']?[\s\]},]*)+$`)

// AppendMasked appends a result to dst with its volatile values masked:
// timestamps, durations, process ids and generated ids. Plain numbers, dates and
// short ids stay, since they carry news. So does a result that is nothing but
// volatile values, such as a clock's or an id generator's.
func AppendMasked(dst []byte, text string) []byte {
	text = strings.TrimSpace(withoutRepeatWarning(text))
	start, copied := len(dst), 0
	for i := 0; i < len(text); {
		if !isWordByte(text[i]) {
			i++
			continue
		}
		end, hasDigit := wordEnd(text, i)
		from, to := i, i
		if hasDigit {
			to += volatileLength(text[i:], end-i)
		} else if mayNameValue(text[end:]) {
			from, to = volatileValue(text, i, end)
		}
		if to > from {
			dst = append(append(dst, text[copied:from]...), masked)
			copied, end = to, to
		}
		i = end
	}
	dst = append(dst, text[copied:]...)
	const longest = 256
	if copied > 0 && len(dst)-start <= longest && onlyMasks.Match(dst[start:]) {
		return append(dst[:start], text...)
	}
	return dst
}

// withoutRepeatWarning drops what CrewAI adds to a repeated result, which would make it look like news.
func withoutRepeatWarning(text string) string {
	const longest = 512
	tail := text[max(len(text)-longest, 0):]
	if at := strings.Index(tail, "\n\nYou have called '"); at >= 0 && strings.Contains(tail[at:], "' with the same arguments ") {
		return text[:len(text)-len(tail)+at]
	}
	return text
}

func wordEnd(text string, i int) (end int, hasDigit bool) {
	for ; i < len(text) && isWordByte(text[i]); i++ {
		hasDigit = hasDigit || text[i] <= '9'
	}
	return i, hasDigit
}

// volatileLength measures the volatile value that s starts with. Its first word holds a digit.
func volatileLength(s string, word int) int {
	switch {
	case word == 8 && fits(s, uuidShape):
		return len(uuidShape)
	case word >= 10 && isGeneratedWord(s[:word]), strings.HasPrefix(s, "req_"):
		return word
	case !isDigit(s[0]):
		return 0
	case isUnixTime(s[:word]):
		return skipFraction(s, word)
	case word == 4 && (fits(s, "0000-00-00T00:00:00") || fits(s, "0000-00-00 00:00:00") || fits(s, "0000/00/00 00:00:00")):
		return skipFraction(s, len("0000-00-00T00:00:00"))
	case word == 2 && fits(s, "00:00:00"):
		return skipFraction(s, len("00:00:00"))
	}
	return durationLength(s)
}

// isUnixTime recognises seconds or milliseconds between 2020 and 2036.
func isUnixTime(word string) bool {
	return (len(word) == 10 || len(word) == 13) && word >= "158" && word < "21" && skipDigits(word, 0) == len(word)
}

const uuidShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"

// fits matches the start of s against a shape in which 0 is a digit and x a hexadecimal digit.
func fits(s, shape string) bool {
	if len(s) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if want := shape[i]; s[i] != want && (want != '0' || !isDigit(s[i])) && (want != 'x' || !isHex(s[i])) {
			return false
		}
	}
	return true
}

func skipDigits(s string, i int) int {
	for i < len(s) && isDigit(s[i]) {
		i++
	}
	return i
}

func skipFraction(s string, i int) int {
	if i+1 < len(s) && s[i] == '.' && isDigit(s[i+1]) {
		return skipDigits(s, i+1)
	}
	return i
}

// durationLength measures "31ms" or "0.23 s". Whole seconds are left alone, as in "the 1990s" or "30 seconds left".
func durationLength(s string) int {
	whole := skipDigits(s, 0)
	number := skipFraction(s, whole)
	start := number
	if start < len(s) && s[start] == ' ' {
		start++
	}
	end, _ := wordEnd(s, start)
	switch s[start:end] {
	case "ms", "us", "ns", "msec", "milliseconds":
		return end
	case "s", "sec", "secs", "seconds":
		if number > whole {
			return end
		}
	case "":
		if strings.HasPrefix(s[start:], "毫秒") || number > whole && strings.HasPrefix(s[start:], "秒") {
			return number
		}
	}
	return 0
}

// isGeneratedWord recognises addresses, hashes and random ids by how often digits and letters alternate.
func isGeneratedWord(word string) bool {
	if strings.HasPrefix(word, "0x") {
		return true
	}
	word = word[strings.LastIndexByte(word, '_')+1:]
	changes := 0
	for i := 1; i < len(word); i++ {
		if isDigit(word[i]) != isDigit(word[i-1]) {
			changes++
		}
	}
	return len(word) >= 12 && changes >= 4
}

// mayNameValue spares the words of prose, which a space and a letter follow, a closer look.
func mayNameValue(after string) bool {
	if len(after) < 2 {
		return false
	}
	switch after[0] {
	case ' ':
		return !isLetter(after[1])
	case '"', '\'', '\\', ':', '=':
		return true
	default:
		return false
	}
}

// volatileValue finds the value after a word such as request_id or elapsed.
func volatileValue(text string, start, end int) (from, to int) {
	from = end
	for from < len(text) && from < end+6 && strings.IndexByte(`"'\:= `, text[from]) >= 0 {
		from++
	}
	if from == end || from == len(text) {
		return 0, 0
	}
	assigned := strings.ContainsAny(text[end:from], ":=")
	if !assigned && !isDigit(text[from]) {
		return 0, 0
	}
	if start >= len("request-") && strings.EqualFold(text[start:end], "id") && !isWordByte(text[start-1]) && text[start-1] != '"' {
		for start--; start > 0 && isLetter(text[start-1]); {
			start--
		}
	}
	if digits := skipDigits(text, from); text[start:end] == "in" && strings.HasPrefix(text[digits:], "s") {
		if to, _ = wordEnd(text, from); to == digits+1 { // as in "0 rows in 2s"
			return from, to
		}
	}
	if !isVolatileKey(text[start:end]) {
		return 0, 0
	}
	for to = from; to < len(text) && (isWordByte(text[to]) || strings.IndexByte("-.:+", text[to]) >= 0); {
		to++
	}
	return from, max(to, from+volatileLength(text[from:], skipDigits(text, from)-from))
}

func isVolatileKey(key string) bool {
	const longest = 24
	if len(key) > longest {
		return false
	}
	switch string(appendFolded(make([]byte, 0, longest), strings.ReplaceAll(key, " ", ""))) {
	case "requestid", "reqid", "traceid", "spanid", "correlationid", "messageid", "msgid", "callid", "invocationid", "executionid",
		"nonce", "etag", "pid", "timestamp", "ts", "servertime", "generatedat", "fetchedat", "retrievedat", "checkedat",
		"took", "tookms", "elapsed", "elapsedms", "elapsedtime", "elapsedseconds", "duration", "durationms", "latency", "latencyms",
		"timems", "responsetime", "responsetimems", "executiontime", "executiontimems", "querytime", "walltime", "uptime":
		return true
	}
	return false
}
