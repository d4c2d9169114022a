package ca

import (
	"syscall"
	"unsafe"
)

// systemRoots returns the system's roots as PEM, which crypto/x509 cannot do.
func systemRoots() []byte {
	name, _ := syscall.UTF16PtrFromString("ROOT")
	store, err := syscall.CertOpenSystemStore(0, name)
	if err != nil {
		return nil
	}
	defer syscall.CertCloseStore(store, 0)
	var roots []byte
	var root *syscall.CertContext
	for {
		if root, _ = syscall.CertEnumCertificatesInStore(store, root); root == nil {
			return roots
		}
		roots = append(roots, encodeCertificate(unsafe.Slice(root.EncodedCert, root.Length))...)
	}
}
