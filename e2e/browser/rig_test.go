//go:build e2e

package browser

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/e2e/internal/testkit"
	"github.com/wirescore/wirescore/store"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const patience = 30 * time.Second

// page is a Chromium tab on a real 'wirescore ui'.
type page struct {
	*testing.T
	tab context.Context
	url string
}

func wirescore(t *testing.T, db *store.Store, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testkit.Wirescore, append(args, "--data", filepath.Dir(db.Path()))...)
	cmd.Stderr = os.Stderr
	return cmd
}

// open serves db and starts a browser. A script error or a breach of the page's policy fails the test.
func open(t *testing.T, db *store.Store) *page {
	t.Helper()
	ui := wirescore(t, db, "ui", "--http", "127.0.0.1:0")
	out, err := ui.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, ui.Start())
	t.Cleanup(func() { _ = ui.Wait() })
	greeting, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)

	browser, closeBrowser := chromedp.NewExecAllocator(t.Context(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.NoSandbox, chromedp.WindowSize(1440, 900), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	tab, closeTab := chromedp.NewContext(browser)
	var console sync.WaitGroup
	t.Cleanup(func() { closeTab(); closeBrowser(); console.Wait() })
	require.NoError(t, chromedp.Do(tab), "run e2e/setup.sh first")
	messages := chromedp.Console(tab)
	console.Go(func() {
		for message, err := range messages {
			if err == nil && message.Source != "network" {
				t.Errorf("the console says: %s", message)
			}
		}
	})
	return &page{T: t, tab: tab, url: regexp.MustCompile(`http://\S+`).FindString(greeting)}
}

func (p *page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	require.NoError(p, chromedp.Do(ctx, actions...))
}

func (p *page) visit(path string) {
	p.Helper()
	p.do(chromedp.Navigate(p.url+path), chromedp.WaitReady(`main[aria-busy="false"]`))
}

func (p *page) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// expect waits until the text of a JavaScript expression holds want.
func (p *page) expect(expression, want string) {
	p.Helper()
	require.EventuallyWithT(p, func(c *assert.CollectT) {
		got, err := chromedp.Run(p.tab, chromedp.Evaluate[string]("String("+expression+")"))
		require.NoError(c, err)
		assert.Contains(c, got, want)
	}, patience, 25*time.Millisecond, expression)
}

func (p *page) shows(selector, want string) {
	p.Helper()
	p.expect(fmt.Sprintf("document.querySelector(%q)?.textContent", selector), want)
}

func (p *page) has(count int, selector string) {
	p.Helper()
	p.expect(fmt.Sprintf("`<${document.querySelectorAll(%q).length}>`", selector), fmt.Sprintf("<%d>", count))
}
