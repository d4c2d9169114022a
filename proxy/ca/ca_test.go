package ca

import (
	"crypto/x509"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func open(t testing.TB, dir string) *Authority {
	a, err := Open(dir)
	require.NoError(t, err)
	return a
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func TestSimultaneousStartsShareOneAuthority(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "数据 folder")
	authorities := make([]*Authority, 16)
	var all sync.WaitGroup
	for i := range authorities {
		all.Go(func() { authorities[i] = open(t, dir) })
	}
	all.Wait()
	for _, a := range authorities {
		assert.Equal(t, string(encodeCertificate(a.root.Leaf.Raw)), read(t, filepath.Join(dir, "ca.pem")))
	}
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 2, "no draft is left")
	assert.NotEqual(t, authorities[0].root.Leaf.PublicKey, open(t, t.TempDir()).root.Leaf.PublicKey)

	key, err := os.Stat(filepath.Join(dir, keyFolder, keyFile))
	require.NoError(t, err)
	if runtime.GOOS != "windows" {
		assert.EqualValues(t, 0o600, key.Mode().Perm())
	}
}

func TestDamagedFiles(t *testing.T) {
	dir := t.TempDir()
	path := open(t, dir).Path()
	certificate := read(t, path)
	require.NoError(t, os.Remove(path))
	assert.Equal(t, certificate, read(t, open(t, dir).Path()))

	key := filepath.Join(dir, keyFolder, keyFile)
	require.NoError(t, os.WriteFile(key, []byte("damaged"), 0o600))
	_, err := Open(dir)
	require.ErrorContains(t, err, "remove "+filepath.Dir(key))
	assert.Equal(t, "damaged", read(t, key))
}

func TestCertificatesHaveWhatStrictClientsWant(t *testing.T) {
	a := open(t, t.TempDir())
	root := a.root.Leaf
	assert.NotEmpty(t, root.SubjectKeyId)
	assert.NotEmpty(t, root.DNSNames)
	assert.NotZero(t, root.KeyUsage&x509.KeyUsageCertSign)
	critical := map[string]bool{}
	for _, extension := range root.Extensions {
		critical[extension.Id.String()] = extension.Critical
	}
	assert.True(t, critical["2.5.29.19"], "basic constraints")

	for _, host := range []string{"api.example", "localhost", "127.0.0.1", "::1", strings.Repeat("long.", 20) + "example"} {
		leaf, err := a.Leaf(host)
		require.NoError(t, err)
		assert.Equal(t, root.SubjectKeyId, leaf.Leaf.AuthorityKeyId)
		_, err = leaf.Leaf.Verify(x509.VerifyOptions{Roots: a.Pool(), DNSName: host})
		assert.NoError(t, err)
	}
}

func TestLeavesAreCachedWithinABoundAndRenewed(t *testing.T) {
	a := open(t, t.TempDir())
	first, _ := a.Leaf("a.example")
	again, _ := a.Leaf("a.example")
	assert.Same(t, first, again)
	first.Leaf.NotAfter = first.Leaf.NotBefore
	again, _ = a.Leaf("a.example")
	assert.NotSame(t, first, again)

	for i := range cachedLeaves + 10 {
		_, err := a.Leaf(fmt.Sprint("host", i))
		require.NoError(t, err)
	}
	assert.Equal(t, cachedLeaves, a.leaves.Len())
}

func TestBundleKeepsWhatTheChildTrusted(t *testing.T) {
	for _, name := range Variables {
		t.Setenv(name, "")
	}
	a, company, aws := open(t, t.TempDir()), open(t, t.TempDir()), open(t, t.TempDir())
	bundle := func() (path, content string) {
		path, err := a.Bundle()
		require.NoError(t, err)
		return path, read(t, path)
	}
	_, content := bundle()
	assert.Equal(t, string(distinctCertificates(systemRoots()))+read(t, a.Path()), content)

	// One file also holds a key, one was saved by Notepad, and one is missing.
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(read(t, aws.Path()), "\n", "\r\n"))
	require.NoError(t, err)
	notepad := filepath.Join(t.TempDir(), "aws.pem")
	require.NoError(t, os.WriteFile(notepad, []byte(saved), 0o600))
	t.Setenv("SSL_CERT_FILE", filepath.Join(company.dir, keyFolder, keyFile))
	t.Setenv("AWS_CA_BUNDLE", notepad)
	t.Setenv("CURL_CA_BUNDLE", notepad+".missing")
	path, content := bundle()
	assert.Equal(t, read(t, company.Path())+read(t, aws.Path())+read(t, a.Path()), content)

	t.Setenv("SSL_CERT_FILE", path)
	nested, _ := bundle()
	assert.Equal(t, path, nested)
}

func BenchmarkStartUp(b *testing.B) {
	dir := b.TempDir()
	for b.Loop() {
		_, err := open(b, dir).Bundle()
		require.NoError(b, err)
	}
}
