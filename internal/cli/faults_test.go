//go:build unix

package cli

import (
	"crypto/rand"
	"database/sql"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/wirescore/wirescore/store"
)

func (s *site) database() *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(s.data, store.FileName)+"?_txlock=immediate&_pragma=busy_timeout(10000)")
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = db.Close() })
	return db
}

// requireWhole checks the store, and that it has a run whose id starts with each of these.
func (s *site) requireWhole(ids []string) {
	var stored strings.Builder
	for _, run := range s.storedRuns() {
		stored.WriteString(" " + run.ID)
	}
	require.NotEmpty(s.t, ids)
	for _, id := range ids {
		require.Contains(s.t, stored.String(), " "+id)
	}
	var verdict string
	require.NoError(s.t, s.database().QueryRow("PRAGMA integrity_check").Scan(&verdict))
	require.Equal(s.t, "ok", verdict)
}

func TestKillingServeLosesNoRunThatItListed(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	var listed []string
	for range 5 {
		srv, agent := site.start(nil, "serve", "--idle", "100ms"), rand.Text()
		var traffic sync.WaitGroup
		traffic.Go(func() {
			client := agentClient("http://agent="+agent+":x@"+srv.proxy, filepath.Join(site.data, "ca.pem"))
			for err := error(nil); err == nil; {
				_, err = converse(client, site.model.URL+"/v1", "flaky "+rand.Text())
			}
		})
		list := func() []gjson.Result {
			_, page := srv.get("/api/runs?agent=" + agent)
			return gjson.Get(page, "runs.#.id").Array()
		}
		require.Eventually(t, func() bool { return len(list()) > 0 }, patience, poll)
		time.Sleep(mathrand.N(300 * time.Millisecond))
		for _, id := range list() {
			listed = append(listed, id.Str)
		}
		require.NoError(t, srv.cmd.Process.Kill())
		traffic.Wait()
	}
	site.requireWhole(listed)
}

func TestKillingRunLosesNoRunWhoseScorecardWasPrinted(t *testing.T) {
	t.Parallel()
	site, scorecard := newSite(t), regexp.MustCompile(`PASSED +run (\w+)`)
	var printed []string
	// The first kills fall while the CA and the store are made. The wait then settles around the time that a run takes.
	for wait, kills := 10*time.Millisecond, 0; kills < 12 || len(printed) < 3; {
		require.Less(t, wait, patience, "runs no longer finish")
		var stderr strings.Builder
		cmd := site.command("run", "--", "agent", "look")
		cmd.Stderr = &stderr
		require.NoError(t, cmd.Start())
		timer := time.AfterFunc(wait/2+mathrand.N(wait), func() { _ = cmd.Process.Kill() })
		err := cmd.Wait()
		timer.Stop()
		if match := scorecard.FindStringSubmatch(stderr.String()); match != nil {
			printed = append(printed, match[1])
		}
		if err == nil {
			wait = wait * 2 / 3
			continue
		}
		require.EqualError(t, err, "signal: killed", stderr.String())
		wait, kills = wait*3/2, kills+1
	}
	site.requireWhole(printed)
}

func TestRunWithALockedStoreKeepsItsScorecard(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	site.storedRuns()
	lock, err := site.database().Begin()
	require.NoError(t, err)
	defer func() { _ = lock.Rollback() }()

	out := filepath.Join(t.TempDir(), "run.json")
	output, err := site.command("run", "--out", out, "--", "agent", "look").CombinedOutput()
	require.EqualError(t, err, "exit status 1")
	assert.Regexp(t, `(?s)Order A1 is open.*PASSED.*wirescore: .*the database is locked`, string(output))
	document, err := os.ReadFile(out)
	require.NoError(t, err)
	assert.Equal(t, 100.0, gjson.GetBytes(document, "scorecard.total").Num)
}

func TestRunRefusesAnUnusableStoreBeforeTheAgentStarts(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(*site, string) error{
		"newer wirescore": func(s *site, _ string) error {
			_, err := s.database().Exec("PRAGMA user_version = 999")
			return err
		},
		"move it away": func(_ *site, path string) error {
			return os.WriteFile(path, []byte(strings.Repeat("text", 1000)), 0o600)
		},
		"check that you may write": func(s *site, path string) error {
			if os.Geteuid() == 0 {
				s.t.Skip("root may write to any file")
			}
			return os.Chmod(path, 0o400)
		},
	} {
		t.Run(want, func(t *testing.T) {
			site := newSite(t)
			site.storedRuns()
			require.NoError(t, spoil(site, filepath.Join(site.data, store.FileName)))
			output, err := site.command("run", "--", "agent", "look").CombinedOutput()
			require.Error(t, err)
			assert.Contains(t, string(output), want)
			assert.NotContains(t, string(output), "Order A1")
		})
	}
}
