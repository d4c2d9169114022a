package proxy

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
)

// hostname returns an address without its port and brackets.
func hostname(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		return host
	}
	return strings.Trim(address, "[]")
}

// IsLoopback reports whether an address, with or without a port, names only this machine.
func IsLoopback(address string) bool {
	host := hostname(address)
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// hostList matches addresses in the manner of NO_PROXY. The matcher in
// x/net/http/httpproxy will not do: it always matches loopback.
type hostList []hostPattern

type hostPattern struct {
	name, port string
	network    netip.Prefix
}

func parseHosts(entries []string) (hostList, error) {
	var list hostList
	for _, entry := range entries {
		text := strings.ToLower(strings.TrimSpace(entry))
		if network, err := netip.ParsePrefix(text); err == nil {
			list = append(list, hostPattern{network: network})
			continue
		}
		_, port, _ := net.SplitHostPort(text)
		name := strings.TrimPrefix(hostname(text), "*")
		if text == "" || strings.ContainsAny(text, "/, ") || strings.Contains(name, "*") {
			return nil, fmt.Errorf("%q is no host: write example.com, *.example.com, example.com:8443 or 10.0.0.0/8, one an entry", entry)
		}
		list = append(list, hostPattern{name: name, port: port})
	}
	return list, nil
}

func (l hostList) matches(address string) bool {
	host, port, _ := net.SplitHostPort(strings.ToLower(address))
	host = strings.TrimSuffix(host, ".")
	return slices.ContainsFunc(l, func(p hostPattern) bool { return p.matches(host, port) })
}

func (p hostPattern) matches(host, port string) bool {
	if p.network.IsValid() {
		ip, err := netip.ParseAddr(host)
		return err == nil && p.network.Contains(ip)
	}
	if p.port != "" && p.port != port {
		return false
	}
	return p.name == "" || host == p.name || strings.HasSuffix(host, "."+strings.TrimPrefix(p.name, "."))
}
