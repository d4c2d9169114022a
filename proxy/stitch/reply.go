package stitch

import (
	"strings"

	"github.com/wirescore/wirescore/step"
)

const (
	// openingLength is how much of a reply's text identifies it. Frameworks append to the rest.
	openingLength = 96
	// Shorter call ids, such as call_0, recur between conversations.
	distinctiveID = 9
	// A shorter text is too common to tie two requests together.
	distinctiveText = 40
)

// gist is what is remembered of a reply, to know it when the next request echoes it.
type gist struct {
	known        bool
	opening      string
	callID, tool string // of the last call
}

func gistOf(text string, calls []step.ToolCall) gist {
	text = strings.TrimSpace(text)
	g := gist{known: true, opening: text[:min(len(text), openingLength)]}
	if len(calls) > 0 {
		last := calls[len(calls)-1]
		g.callID, g.tool = last.ID, last.Name
	}
	return g
}

// detached holds on to none of the reply's memory.
func (g gist) detached() gist {
	g.opening, g.callID, g.tool = strings.Clone(g.opening), strings.Clone(g.callID), strings.Clone(g.tool)
	return g
}

// likeness says how well an assistant message matches a reply.
type likeness int

const (
	conflicting likeness = iota // it calls other tools
	unlike                      // frameworks do rewrite replies
	unseen                      // the reply is not known
	similar                     // the same tool under another id
	same
)

func (g gist) likeness(echo gist) likeness {
	switch {
	case !g.known:
		return unseen
	case g.tool != "" && echo.tool != "":
		if g.tool != echo.tool {
			return conflicting
		}
		if g.callID == "" || echo.callID == "" || g.callID == echo.callID {
			return same
		}
		return similar
	case echo.tool != "":
		return unlike
	case g.opening == "" && g.callID != "" && strings.Contains(echo.opening, g.callID):
		return same // the call was turned into text
	case g.opening == echo.opening, g.opening != "" && strings.HasPrefix(echo.opening, g.opening):
		return same
	}
	return unlike
}

// keys lists the ways to find the reply, the most telling first.
func (g gist) keys(dst []key, scope uint64) []key {
	seed := byReply.with(scope)
	if g.callID != "" {
		dst = append(dst, seed.withText(g.tool).withText(g.callID))
	}
	if g.opening != "" {
		line, _, _ := strings.Cut(g.opening, "\n")
		dst = append(dst, seed.withText(line))
	}
	if g.tool != "" {
		dst = append(dst, seed.withText(g.tool))
	}
	return dst
}

// turnKey identifies the reply for as long as its conversation is remembered.
// history is that of the request which it answered.
func (g gist) turnKey(scope uint64, history key) key {
	if len(g.callID) >= distinctiveID {
		return byTurn.with(scope).withText(g.callID)
	}
	return byTurn.with(uint64(history)).withText(g.tool).withText(g.opening)
}

func mentionsSummary(text string) bool {
	return strings.Contains(text, "ummar") || strings.Contains(text, "摘要") || strings.Contains(text, "总结")
}

// summaryLines picks the lines by which to know a summary in a later request.
// Clients cut its start and wrap the rest, so they come from the end.
func summaryLines(text string) []string {
	const enough = 3
	var lines []string
	for text != "" && len(lines) < enough {
		i := strings.LastIndexByte(text, '\n')
		if line := strings.TrimSpace(text[i+1:]); len(line) >= distinctiveText {
			lines = append(lines, line)
		}
		text = text[:max(i, 0)]
	}
	return lines
}

// lineKey uses the end of a line, since a client may put words before a summary.
func lineKey(scope uint64, line string) key {
	return bySummary.with(scope).withText(line[max(len(line)-distinctiveText, 0):])
}
