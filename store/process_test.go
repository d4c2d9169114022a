package store_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
	"github.com/wirescore/wirescore/store/storetest"
)

// TestMain turns the test binary into a writer when it is run as "writer DIR NAME BATCHES".
func TestMain(m *testing.M) {
	if len(os.Args) != 5 || os.Args[1] != "writer" {
		m.Run()
		return
	}
	batches, _ := strconv.Atoi(os.Args[4])
	if err := write(os.Args[2], os.Args[3], batches); err != nil {
		log.Fatal(err)
	}
}

const writerBatch = 3

func written(id string) *scoring.Document {
	return storetest.Looping(id, strings.Repeat(id+" ", 2000), 4)
}

// write saves runs, and prints each id once it is reported as saved.
func write(dir, name string, batches int) error {
	s, err := store.Open(dir)
	if err != nil {
		return err
	}
	for batch := range batches {
		var docs []*scoring.Document
		for i := range writerBatch {
			docs = append(docs, written(fmt.Sprintf("%s-%d-%d", name, batch, i)))
		}
		if err := s.Save(context.Background(), docs...); err != nil {
			return err
		}
		for _, doc := range docs {
			fmt.Println(doc.ID)
		}
	}
	return s.Close()
}

func startWriter(t *testing.T, dir string, number, batches int) (*exec.Cmd, *bufio.Scanner) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], "writer", dir, fmt.Sprint("w", number), strconv.Itoa(batches))
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	return cmd, bufio.NewScanner(out)
}

func requireWhole(t *testing.T, dir string, reported []string) {
	t.Helper()
	s := openIn(t, dir)
	assert.Equal(t, "ok", scalar[string](t, s, "PRAGMA integrity_check"))
	stored := map[string]bool{}
	for doc, err := range s.Documents(t.Context(), store.Filter{}) {
		require.NoError(t, err)
		require.Equal(t, written(doc.ID), doc)
		stored[doc.ID] = true
	}
	for _, id := range reported {
		require.True(t, stored[id], "%s was reported as saved", id)
	}
	assert.Len(t, stored, scalar[int](t, s, "SELECT count(*) FROM runs"))
	assert.Zero(t, len(stored)%writerBatch, "a batch is saved whole or not at all")
}

func TestKillLosesNothingThatWasReportedSaved(t *testing.T) {
	dir := t.TempDir()
	var reported []string
	for round := range 20 {
		cmd, ids := startWriter(t, dir, round, 1_000_000)
		// The first rounds may die while the database is being created; the rest die while saving.
		if round >= 5 {
			require.True(t, ids.Scan(), "the store must open after a kill")
			reported = append(reported, ids.Text())
		}
		time.Sleep(rand.N(20 * time.Millisecond))
		require.NoError(t, cmd.Process.Kill())
		for ids.Scan() {
			reported = append(reported, ids.Text())
		}
		require.Error(t, cmd.Wait())
	}
	requireWhole(t, dir, reported)
}

func TestSeveralProcessesCreateAndShareOneStore(t *testing.T) {
	const processes, batches = 6, 8
	dir := t.TempDir() + "/new"
	writers := map[*exec.Cmd]*bufio.Scanner{}
	for number := range processes {
		cmd, ids := startWriter(t, dir, number, batches)
		writers[cmd] = ids
	}
	var reported []string
	for cmd, ids := range writers {
		for ids.Scan() {
			reported = append(reported, ids.Text())
		}
		require.NoError(t, cmd.Wait())
	}
	require.Len(t, reported, processes*batches*writerBatch)
	requireWhole(t, dir, reported)
}
