package stitch

import (
	"iter"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

// key is a hash that leads from something in a request to the threads it may continue.
type key uint64

// The kinds of key. Each is the seed of its hashes.
const (
	byHistory      key = iota + 1 // every message of the last request
	byFailure                     // a whole request that failed
	byReply                       // a call id, tool name or text in the last reply
	byTurn                        // any earlier reply, with the history that led to it
	byResponse                    // a response id
	byConversation                // the provider's conversation id
	byOpening                     // the first message, within an explicit run
	byGrowth                      // the last request without its last message, which may grow
	bySummary                     // a line of a summary that the model wrote
	byBrief                       // a long argument, which may be a sub-agent's prompt
	byArguments                   // the arguments of an awaited call
	byWaiting                     // any thread that awaits a tool
	bySession                     // an MCP session
)

func (k key) with(h uint64) key {
	const golden, odd = 0x9e3779b97f4a7c15, 0xe7037ed1a0b428db
	hi, lo := bits.Mul64(uint64(k)^golden, h^odd)
	return key(hi ^ lo)
}

func (k key) withText(text string) key {
	return k.with(xxhash.Sum64String(text))
}

// maxCandidates bounds the search under one key, which identical conversations share.
const maxCandidates = 256

// index files threads under keys, newest first, and removes an entry in constant time.
type index map[key]*entry

type entry struct {
	key          key
	thread       *thread
	newer, older *entry
}

// file returns the entries to give to remove.
func (x index) file(th *thread, keys ...key) []entry {
	entries := make([]entry, len(keys))
	for i, k := range keys {
		e := &entries[i]
		*e = entry{key: k, thread: th, older: x[k]}
		if e.older != nil {
			e.older.newer = e
		}
		x[k] = e
	}
	return entries
}

func (x index) remove(entries []entry) {
	for i := range entries {
		e := &entries[i]
		switch {
		case e.newer != nil:
			e.newer.older = e.older
		case e.older != nil:
			x[e.key] = e.older
		default:
			delete(x, e.key)
		}
		if e.older != nil {
			e.older.newer = e.newer
		}
	}
}

func (x index) threads(k key) iter.Seq[*thread] {
	return func(yield func(*thread) bool) {
		for e, n := x[k], 0; e != nil && n < maxCandidates; e, n = e.older, n+1 {
			if !yield(e.thread) {
				return
			}
		}
	}
}

func (x index) newest(k key) *thread {
	if e := x[k]; e != nil {
		return e.thread
	}
	return nil
}
