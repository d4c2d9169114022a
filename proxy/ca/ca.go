// Package ca is the installation's certificate authority, and the roots that
// the proxy and its clients trust.
package ca

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/wirescore/wirescore/proxy/internal/private"
)

const (
	keyFolder    = "ca-private"
	keyFile      = "key.pem"
	cachedLeaves = 1024
	day          = 24 * time.Hour
	rootLifetime = 3650 * day
	leafLifetime = 90 * day
)

// Authority signs a certificate for each host that the proxy stands in for.
type Authority struct {
	dir    string
	root   tls.Certificate
	leaves *lru.Cache[string, *tls.Certificate]
	// leafKey is shared by all leaves and never leaves memory.
	leafKey func() (*ecdsa.PrivateKey, error)
}

// Open loads the authority in a data folder, creating both at first use.
// Processes that do so at the same moment all get the same authority.
func Open(dir string) (*Authority, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(dir, keyFolder)
	root, err := load(folder)
	if errors.Is(err, fs.ErrNotExist) {
		created := create(folder)
		if root, err = load(folder); err != nil && created != nil {
			return nil, fmt.Errorf("create the CA in %s: %w", dir, created)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("load the CA: %w; remove %s to have a new one made", err, folder)
	}
	leaves, err := lru.New[string, *tls.Certificate](cachedLeaves)
	if err != nil {
		return nil, err
	}
	a := &Authority{dir: dir, root: root, leaves: leaves, leafKey: sync.OnceValues(newKey)}
	if err := private.Publish(a.Path(), encodeCertificate(root.Leaf.Raw), 0o644); err != nil {
		return nil, fmt.Errorf("write the CA's certificate: %w", err)
	}
	return a, nil
}

// Path is the file that holds the authority's certificate and nothing else.
func (a *Authority) Path() string { return filepath.Join(a.dir, "ca.pem") }

// Pool returns a new pool that trusts only this authority.
func (a *Authority) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(a.root.Leaf)
	return pool
}

// Leaf returns a server certificate for a host name or IP address.
func (a *Authority) Leaf(host string) (*tls.Certificate, error) {
	now := time.Now()
	if leaf, ok := a.leaves.Get(host); ok && now.Add(day).Before(leaf.Leaf.NotAfter) {
		return leaf, nil
	}
	key, err := a.leafKey()
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{Organization: []string{"wirescore"}},
		NotBefore:             now.Add(-day),
		NotAfter:              now.Add(leafLifetime),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		BasicConstraintsValid: true,
	}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{host}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, a.root.Leaf, key.Public(), a.root.PrivateKey)
	if err != nil {
		return nil, fmt.Errorf("sign a certificate for %q: %w", host, err)
	}
	leaf := &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}
	if leaf.Leaf, err = x509.ParseCertificate(der); err != nil {
		return nil, err
	}
	a.leaves.Add(host, leaf)
	return leaf, nil
}

func load(folder string) (tls.Certificate, error) {
	both, err := os.ReadFile(filepath.Join(folder, keyFile))
	if err != nil {
		return tls.Certificate{}, err
	}
	root, err := tls.X509KeyPair(both, both)
	if err == nil && time.Now().After(root.Leaf.NotAfter) {
		err = fmt.Errorf("it expired on %s", root.Leaf.NotAfter.Format(time.DateOnly))
	}
	return root, err
}

// create fills a draft folder and renames it. No system renames a folder onto
// one that holds a file, so the first process wins without a lock.
func create(folder string) error {
	both, err := newRoot()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), ".draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := private.Publish(filepath.Join(draft, keyFile), both, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, folder)
}

// newRoot returns a key and its self-signed certificate as PEM. Strict clients
// want the key usage, the constraints and an alternative name.
func newRoot() ([]byte, error) {
	key, err := newKey()
	if err != nil {
		return nil, err
	}
	now := time.Now()
	template := &x509.Certificate{
		// A name of its own keeps two installations apart in one bundle.
		Subject:               pkix.Name{Organization: []string{"wirescore"}, CommonName: "wirescore local CA " + rand.Text()[:8]},
		DNSNames:              []string{"ca.wirescore.invalid"},
		NotBefore:             now.Add(-day),
		NotAfter:              now.Add(rootLifetime),
		KeyUsage:              x509.KeyUsageCertSign | x509.KeyUsageCRLSign,
		BasicConstraintsValid: true,
		IsCA:                  true,
		MaxPathLenZero:        true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	return append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret}), encodeCertificate(certificate)...), nil
}

func newKey() (*ecdsa.PrivateKey, error) { return ecdsa.GenerateKey(elliptic.P256(), rand.Reader) }

func encodeCertificate(der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
}
