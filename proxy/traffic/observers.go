package traffic

import (
	"net/http"
	"time"

	"github.com/wirescore/wirescore/step"
)

// Observers shows each exchange to all of its members, in order. A member may decline one by returning nil.
type Observers []Observer

// Begin implements [Observer]. It returns nil if all decline.
func (all Observers) Begin(req *Request) Exchange {
	var begun exchanges
	for _, observer := range all {
		if x := observer.Begin(req); x != nil {
			begun = append(begun, x)
		}
	}
	if len(begun) == 0 {
		return nil
	}
	return begun
}

type exchanges []Exchange

func (all exchanges) each(tell func(Exchange)) {
	for _, x := range all {
		tell(x)
	}
}

func (all exchanges) RequestBody(chunk []byte) { all.each(func(x Exchange) { x.RequestBody(chunk) }) }

func (all exchanges) RequestEnd() { all.each(Exchange.RequestEnd) }

func (all exchanges) Response(status int, header http.Header, at time.Time) {
	all.each(func(x Exchange) { x.Response(status, header, at) })
}

func (all exchanges) ResponseBody(chunk []byte, at time.Time) {
	all.each(func(x Exchange) { x.ResponseBody(chunk, at) })
}

func (all exchanges) Message(fromClient bool, payload []byte, at time.Time) {
	all.each(func(x Exchange) { x.Message(fromClient, payload, at) })
}

func (all exchanges) Gap(gap step.Capture) { all.each(func(x Exchange) { x.Gap(gap) }) }

func (all exchanges) End(err error, at time.Time) { all.each(func(x Exchange) { x.End(err, at) }) }
