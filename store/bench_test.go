//go:build unix

package store_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

// BenchmarkSave reports the time for each run of one 2 KB call.
func BenchmarkSave(b *testing.B) {
	for _, size := range []int{1, 100} {
		b.Run(fmt.Sprint("batch=", size), func(b *testing.B) {
			s := storetest.Open(b)
			docs := make([]*scoring.Document, b.N)
			for i := range docs {
				docs[i] = storetest.Numbered(10*i + 1)
			}
			b.ReportAllocs()
			defer storetest.MeasureCPU(b)()
			b.ResetTimer()
			for i := 0; i < b.N; i += size {
				require.NoError(b, s.Save(b.Context(), docs[i:min(i+size, b.N)]...))
			}
		})
	}
}

func BenchmarkSaveLongRun(b *testing.B) {
	for _, steps := range []int{200, 2000} {
		b.Run(fmt.Sprint("steps=", steps), func(b *testing.B) {
			s, doc := storetest.Open(b), storetest.Looping("", "", steps/2)
			defer storetest.MeasureCPU(b)()
			for i := 0; b.Loop(); i++ {
				doc.ID = fmt.Sprint(i)
				require.NoError(b, s.Save(b.Context(), doc))
			}
		})
	}
}

func BenchmarkOpen(b *testing.B) {
	created := storetest.Open(b, storetest.Numbered(1))
	require.NoError(b, created.Close())
	defer storetest.MeasureCPU(b)()
	for b.Loop() {
		s, err := store.Open(filepath.Dir(created.Path()))
		require.NoError(b, err)
		require.NoError(b, s.Close())
	}
}
