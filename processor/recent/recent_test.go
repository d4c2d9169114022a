package recent

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSetForgetsTheOldest(t *testing.T) {
	s := NewSet[int](3)
	for key := range 8 {
		assert.True(t, s.Add(key))
		assert.False(t, s.Add(key))
	}
	for key := range 9 {
		assert.Equal(t, key >= 5 && key < 8, s.Contains(key), key)
	}
}
