// Package recent remembers the latest ids, without the list node that an LRU cache has for each.
package recent

// Set holds the keys that were added last. It is not safe for concurrent use.
type Set[K comparable] struct {
	size int
	keys map[K]struct{}
	// order becomes a ring once it is full, in which oldest is the next to go.
	order  []K
	oldest int
}

// NewSet returns a set that keeps size keys, and at least one.
func NewSet[K comparable](size int) *Set[K] {
	return &Set[K]{size: max(size, 1), keys: map[K]struct{}{}}
}

// Contains reports whether the key is still remembered.
func (s *Set[K]) Contains(key K) bool {
	_, known := s.keys[key]
	return known
}

// Add reports whether the key is new. A new key takes the oldest one's place in a full set.
func (s *Set[K]) Add(key K) bool {
	if s.Contains(key) {
		return false
	}
	if len(s.order) < s.size {
		s.order = append(s.order, key)
	} else {
		delete(s.keys, s.order[s.oldest])
		s.order[s.oldest], s.oldest = key, (s.oldest+1)%s.size
	}
	s.keys[key] = struct{}{}
	return true
}
