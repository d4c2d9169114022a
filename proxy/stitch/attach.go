package stitch

import (
	"iter"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// beginTool puts a tool call that is seen on the wire into its run: the one
// that the request names, else the one whose model asked for it, else its session's.
func (t *Tracer) beginTool(req *traffic.Request, f *flight, session key, from *server, defined []step.ToolDefinition) {
	t.lock()
	defer t.unlock()
	th, a := t.askedFor(req, &f.step.Tool)
	var r *run
	if th == nil && f.step.Via == step.ViaHTTP {
		th = t.maker(req).thread // a route need not be named like the tool that requests it
	}
	if th == nil {
		r = t.runWithoutModel(req, session)
	} else {
		r, f.step.Thread = th.run, th.number
	}
	if a != nil && a.Name != interpreter {
		a.observed, f.step.CallID = true, a.ID
		if a.Name != f.step.Name {
			f.step.CalledAs = a.Name
		}
	}
	if from != nil {
		r.servers = withOnce(r.servers, from)
	}
	if defined != nil {
		r.doc.Tools = mergeDefinitions(r.doc.Tools, defined)
	}
	t.takeOff(r, f)
}

// runWithoutModel finds a run for a call that no conversation accounts for.
func (t *Tracer) runWithoutModel(req *traffic.Request, session key) *run {
	if req.Identity.Run != "" {
		return t.namedOrNew(req)
	}
	th := t.index.newest(session)
	if th == nil || t.closeIfOverdue(th.run, req.Start) {
		th = t.newThread(t.start(req), 0)
		t.refile(th, session)
	}
	return th.run
}

// beginAside places a model call that has no conversation, such as one for embeddings.
func (t *Tracer) beginAside(req *traffic.Request, f *flight) {
	t.lock()
	defer t.unlock()
	maker := t.maker(req)
	r := maker.run
	if maker.thread != nil {
		f.step.Thread = maker.thread.number
	} else {
		r = t.runWithoutModel(req, bySession.withText(req.Client).withText(req.Identity.Agent).withText(req.Identity.Task))
	}
	t.takeOff(r, f)
}

// endCall emits an observed tool call.
func (t *Tracer) endCall(f *flight, outcome *step.Step, at time.Time) {
	t.lock()
	defer t.unlock()
	if t.land(f, outcome, at) {
		t.queue(f)
	}
}

// askedFor finds the awaited call that an observed one carries out. Equal
// arguments come first, but clients may add defaults or convert types.
func (t *Tracer) askedFor(req *traffic.Request, call *step.Tool) (*thread, *awaited) {
	arguments := hashArguments(call.Arguments)
	named := func(a *awaited) bool { return !a.observed && sameTool(a.Name, call.Name) }
	for _, try := range [...]struct {
		key  key
		fits func(*awaited) bool
	}{
		{byArguments.with(arguments), func(a *awaited) bool { return a.arguments == arguments && named(a) }},
		{byWaiting, func(a *awaited) bool {
			return named(a) && (req.Identity.Run != "" || agree(a.Arguments, call.Arguments))
		}},
		{byArguments.with(arguments), func(a *awaited) bool { return a.arguments == arguments && !a.observed && len(a.Name) >= cutName }},
		{byWaiting, func(a *awaited) bool {
			return a.Name == interpreter && strings.Contains(string(a.Arguments), strings.ReplaceAll(call.Name, "-", "_")+"(")
		}},
	} {
		var found *thread
		var asked *awaited
		for th := range t.waiting(req, try.key) { // the last is the one that has waited longest
			if i := slices.IndexFunc(th.pending, try.fits); i >= 0 {
				found, asked = th, th.pending[i]
			}
		}
		if found != nil {
			return found, asked
		}
	}
	return nil, nil
}

// waiting lists the threads that await a tool and may have caused the request, newest first.
func (t *Tracer) waiting(req *traffic.Request, k key) iter.Seq[*thread] {
	return func(yield func(*thread) bool) {
		if req.Identity.Run != "" {
			if r := t.named[req.Identity.Run]; r != nil {
				for _, th := range slices.Backward(r.waiting) {
					if !yield(th) {
						return
					}
				}
			}
			return
		}
		for th := range t.index.threads(k) {
			if agent := req.Identity.Agent; (agent == "" || agent == th.run.doc.Agent) && !yield(th) {
				return
			}
		}
	}
}

// cutName is the length to which CrewAI cuts a prefixed name, which may leave nothing of the tool's own.
const cutName = 63

// sameTool allows for the prefixes and changes of case that frameworks give MCP tools.
func sameTool(asked, own string) bool {
	return asked == own || strings.HasSuffix("_"+snakeCase(asked), "_"+snakeCase(own))
}

func snakeCase(name string) string {
	var out strings.Builder
	previous := '_'
	for _, c := range name {
		if !unicode.IsLetter(c) && !unicode.IsDigit(c) {
			c = '_'
		} else if unicode.IsUpper(c) && unicode.IsLower(previous) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return out.String()
}

// agree reports whether no argument that both calls have differs in its text.
func agree(asked, sent []byte) bool {
	have := gjson.ParseBytes(sent).Map()
	for name, value := range gjson.ParseBytes(asked).ForEach {
		other, both := have[name.Str]
		if both && value.String() != other.String() && hashArguments([]byte(value.Raw)) != hashArguments([]byte(other.Raw)) {
			return false
		}
	}
	return true
}

// plainCall is a request that is neither a model call nor a tool call of its own.
type plainCall struct {
	run    *run
	thread *thread
	under  *awaited
}

func (t *Tracer) beginPlain(req *traffic.Request) plainCall {
	t.lock()
	defer t.unlock()
	return t.maker(req)
}

// maker finds the tool call that makes a plain request: the only one that is
// awaited, else one with an argument in the URL.
func (t *Tracer) maker(req *traffic.Request) plainCall {
	address, err := url.QueryUnescape(req.URL.RequestURI())
	if err != nil {
		address = req.URL.Path
	}
	var first plainCall
	threads := 0
	for th := range t.waiting(req, byWaiting.withText(req.Client)) {
		if req.Identity.Run == "" && th.run.name != "" {
			continue // that run's own requests carry its id
		}
		threads++
		first = plainCall{th.run, th, th.pending[0]}
		if i := slices.IndexFunc(th.pending, func(a *awaited) bool { return mentions(address, a.Arguments) }); i >= 0 {
			return plainCall{th.run, th, th.pending[i]}
		}
	}
	if threads == 1 || threads > 1 && req.Identity.Run != "" {
		return first
	}
	return plainCall{run: t.named[req.Identity.Run]}
}

func mentions(address string, arguments []byte) bool {
	for _, value := range gjson.ParseBytes(arguments).ForEach {
		if text := value.String(); len(text) > 1 && (strings.Contains(address, text) || len(address) > 1 && strings.HasSuffix(text, address)) {
			return true
		}
	}
	return false
}

// endPlain files a plain request under its tool step, or under the run if that step has left.
func (t *Tracer) endPlain(p plainCall, call step.HTTPCall) {
	t.lock()
	defer t.unlock()
	if p.run.closed {
		return
	}
	t.weigh(p.run, turnWeight)
	if p.under != nil && slices.Contains(p.thread.pending, p.under) {
		p.under.httpCalls = t.keepHTTP(p.under.httpCalls, call)
		t.touch(p.run, call.End)
	} else {
		p.run.doc.HTTPCalls = t.keepHTTP(p.run.doc.HTTPCalls, call)
	}
}
