package ca

import (
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/x509"
)

// Secret derives a key that is the same for every process of this
// installation, so that the data folder holds only one secret to protect.
func (a *Authority) Secret(purpose string) ([]byte, error) {
	der, err := x509.MarshalPKCS8PrivateKey(a.root.PrivateKey)
	if err != nil {
		return nil, err
	}
	return hkdf.Key(sha256.New, der, nil, purpose, sha256.Size)
}
