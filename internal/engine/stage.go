package engine

import sdktrace "go.opentelemetry.io/otel/sdk/trace"

// stage works on items in order, in a goroutine of its own, at most depth items behind.
type stage[T any] struct {
	work  func(T)
	depth int
	items chan T
	done  chan struct{}
}

func (s *stage[T]) start() {
	s.items, s.done = make(chan T, s.depth), make(chan struct{})
	go func() {
		defer close(s.done)
		for item := range s.items {
			s.work(item)
		}
	}()
}

func (s *stage[T]) put(item T) { s.items <- item }

// finish waits for the work on every item that was put.
func (s *stage[T]) finish() {
	close(s.items)
	<-s.done
}

// spanStage is a span processor whose ended spans go through a stage.
type spanStage struct {
	sdktrace.SpanProcessor
	stage[sdktrace.ReadOnlySpan]
}

func (s *spanStage) OnEnd(span sdktrace.ReadOnlySpan) { s.put(span) }
