// Package accessextension keeps strangers out of a Collector's listeners. As an
// authenticator it asks for a token. As HTTP middleware it refuses what a web
// page can send to a loopback port.
package accessextension

//go:generate go tool -modfile ../../tools/go.mod mdatagen metadata.yaml

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/configopaque"
	"go.opentelemetry.io/collector/extension"
	"go.opentelemetry.io/collector/extension/extensionauth"
	"go.opentelemetry.io/collector/extension/extensionmiddleware"

	"github.com/wirescore/wirescore/collector/accessextension/internal/metadata"
)

// Type is the extension's name in a Collector's configuration.
var Type = metadata.Type

// Config configures the extension.
type Config struct {
	// Token is what clients send as "Authorization: Bearer TOKEN". With none, the authenticator admits nobody.
	Token configopaque.String `mapstructure:"token"`
}

// NewFactory returns the extension's factory.
func NewFactory() extension.Factory {
	create := func(_ context.Context, _ extension.Settings, config component.Config) (extension.Extension, error) {
		return &access{token: string(config.(*Config).Token)}, nil
	}
	return extension.NewFactory(Type, func() component.Config { return &Config{} }, create, metadata.ExtensionStability)
}

type access struct {
	component.StartFunc
	component.ShutdownFunc
	token string
}

var (
	_ extensionauth.Server           = (*access)(nil)
	_ extensionmiddleware.HTTPServer = (*access)(nil)
)

func (a *access) Authenticate(ctx context.Context, headers map[string][]string) (context.Context, error) {
	for name, values := range headers {
		if strings.EqualFold(name, "Authorization") && len(values) > 0 && HasToken(values[0], a.token) {
			return ctx, nil
		}
	}
	return ctx, errors.New(`send the token as "Authorization: Bearer TOKEN"`)
}

func (*access) GetHTTPHandler(context.Context) (extensionmiddleware.WrapHTTPHandlerFunc, error) {
	return func(_ context.Context, next http.Handler) (http.Handler, error) { return LocalOnly(next), nil }, nil
}

// HasToken reports whether an Authorization header holds the token.
func HasToken(header, token string) bool {
	scheme, given, _ := strings.Cut(header, " ")
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return token != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// LocalOnly refuses requests from web pages, and those sent to a name that was rebound to loopback.
func LocalOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != "" || !IsLoopback(r.Host) {
			http.Error(w, "this port takes requests only from programs on this machine, addressed to localhost", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// IsLoopback reports whether an address, with or without a port, is this machine's alone.
func IsLoopback(address string) bool {
	if host, _, err := net.SplitHostPort(address); err == nil {
		address = host
	}
	ip, err := netip.ParseAddr(strings.Trim(address, "[]"))
	return strings.EqualFold(address, "localhost") || err == nil && ip.IsLoopback()
}
