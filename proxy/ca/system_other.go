//go:build !windows

package ca

import "os"

// systemRoots returns the system's roots as PEM, which crypto/x509 cannot do.
func systemRoots() []byte {
	for _, path := range []string{
		"/etc/ssl/certs/ca-certificates.crt",                // Debian, Arch, Gentoo
		"/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", // Fedora, RHEL
		"/etc/pki/tls/certs/ca-bundle.crt",                  // older RHEL
		"/etc/ssl/ca-bundle.pem",                            // SUSE
		"/etc/ssl/cert.pem",                                 // macOS, Alpine, BSD
	} {
		if roots, err := os.ReadFile(path); err == nil {
			return roots
		}
	}
	return nil
}
