package stdio

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wirescore/wirescore/proxy/internal/private"
)

// MCP clients start a server with little but PATH, so the way to the proxy
// travels there, as an entry that names no real folder:
//
//	DATA/wirescore-stdio/<the proxy's URL in base64>
//
// PATH is often printed, so the URL has no password. That is in a private file
// in DATA/wirescore-stdio.
const (
	markerFolder = "wirescore-stdio"
	separator    = string(filepath.Separator)
	marker       = separator + markerFolder + separator
	// longestName keeps each part of the entry a legal file name.
	longestName = 200
	// noPassword is the password of a proxy that has no token.
	noPassword = "x"
)

// MarkPath returns path with one entry that leads to the proxy, in place of any earlier one.
func MarkPath(path, dataDir string, proxy *url.URL) (string, error) {
	public := *proxy
	if password, _ := proxy.User.Password(); password != "" && password != noPassword {
		if err := private.Publish(tokenFile(dataDir, proxy), []byte(password), 0o600); err != nil {
			return "", fmt.Errorf("save the token for stdio wrappers: %w", err)
		}
		public.User = url.User(proxy.User.Username())
	}
	entry := filepath.Join(dataDir, markerFolder)
	for name := range slices.Chunk(base64.RawURLEncoding.AppendEncode(nil, []byte(public.String())), longestName) {
		entry = filepath.Join(entry, string(name))
	}
	var entries []string
	if path != "" {
		entries = slices.DeleteFunc(strings.Split(path, string(filepath.ListSeparator)), func(e string) bool { return strings.Contains(e, marker) })
	}
	return strings.Join(append(entries, entry), string(filepath.ListSeparator)), nil
}

// FindProxy returns the URL that MarkPath put in path, or nil.
func FindProxy(path string) *url.URL {
	for _, entry := range filepath.SplitList(path) {
		dataDir, encoded, marked := strings.Cut(entry, marker)
		if !marked {
			continue
		}
		text, err := base64.RawURLEncoding.DecodeString(strings.ReplaceAll(encoded, separator, ""))
		if err != nil {
			continue
		}
		proxy, err := url.Parse(string(text))
		if err != nil || proxy.Host == "" {
			continue
		}
		if _, complete := proxy.User.Password(); proxy.User != nil && !complete {
			token, _ := os.ReadFile(tokenFile(dataDir, proxy))
			proxy.User = url.UserPassword(proxy.User.Username(), string(token))
		}
		return proxy
	}
	return nil
}

func tokenFile(dataDir string, proxy *url.URL) string {
	return filepath.Join(dataDir, markerFolder, url.QueryEscape(proxy.Host)+".token")
}
