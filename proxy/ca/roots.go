package ca

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wirescore/wirescore/proxy/internal/private"
)

// override names the file that replaces the system's roots.
const override = "SSL_CERT_FILE"

// Variables are the environment variables from which clients take their roots.
var Variables = []string{
	override, "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "AWS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS",
	"GIT_SSL_CAINFO", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "DENO_CERT", "PIP_CERT",
}

// Bundle returns a file for a child to trust: the roots that it would have had
// without the proxy, and this authority. The file is named after its content,
// since processes with different roots share the data folder.
func (a *Authority) Bundle() (string, error) {
	var system []byte
	if os.Getenv(override) == "" {
		system = systemRoots()
	}
	bundle := distinctCertificates(slices.Concat(system, inheritedRoots(), encodeCertificate(a.root.Leaf.Raw)))
	path := filepath.Join(a.dir, fmt.Sprintf("bundle-%016x.pem", xxhash.Sum64(bundle)))
	if err := private.Publish(path, bundle, 0o644); err != nil {
		return "", fmt.Errorf("write the CA bundle: %w", err)
	}
	return path, nil
}

// UpstreamRoots returns what upstream certificates are checked against: the
// system's roots, which SSL_CERT_FILE overrides, and those that the other
// Variables name, since the agent would have trusted them. It takes tens of
// milliseconds, so call it late.
func UpstreamRoots() *x509.CertPool {
	pool := x509.NewCertPool()
	if os.Getenv(override) == "" || os.Getenv("SSL_CERT_DIR") != "" {
		if system, err := x509.SystemCertPool(); err == nil {
			pool = system
		}
	}
	pool.AppendCertsFromPEM(distinctCertificates(inheritedRoots()))
	return pool
}

// inheritedRoots joins the files that Variables name. One that cannot be read
// adds no trust, as it would add none for the client.
func inheritedRoots() []byte {
	var roots []byte
	read := map[string]bool{"": true}
	for _, name := range Variables {
		path := os.Getenv(name)
		if read[path] {
			continue
		}
		read[path] = true
		content, _ := os.ReadFile(path)
		content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
		roots = append(append(roots, '\n'), content...)
	}
	return append(roots, '\n')
}

// distinctCertificates drops repeats, and whatever is no certificate, such as a key.
func distinctCertificates(text []byte) []byte {
	distinct := make([]byte, 0, len(text))
	seen := map[string]bool{}
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" && !seen[string(block.Bytes)] {
			seen[string(block.Bytes)] = true
			distinct = append(distinct, encodeCertificate(block.Bytes)...)
		}
	}
	return distinct
}
