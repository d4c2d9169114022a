// Package basic reads and writes Proxy-Authorization, for which net/http has no accessors.
package basic

import (
	"net/http"
	"net/url"
)

// SetProxyUser puts a URL's user and password in a header. A nil user changes nothing.
func SetProxyUser(header http.Header, user *url.Userinfo) {
	if user != nil {
		password, _ := user.Password()
		carrier := http.Request{Header: http.Header{}}
		carrier.SetBasicAuth(user.Username(), password)
		header["Proxy-Authorization"] = carrier.Header["Authorization"]
	}
}

// ProxyUser returns the user and password in a header.
func ProxyUser(header http.Header) (user, password string, ok bool) {
	values := header["Proxy-Authorization"]
	if values == nil {
		return "", "", false
	}
	carrier := http.Request{Header: http.Header{"Authorization": values}}
	return carrier.BasicAuth()
}
