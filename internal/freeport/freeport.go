// Package freeport finds loopback ports for the servers that tests and benchmarks start.
package freeport

import (
	"math/rand/v2"
	"net"
	"strconv"
	"sync/atomic"
)

// The ports lie below those that kernels give to port 0 and to outgoing
// connections, so that none of these takes one before its server has started.
const lowest, count = 20000, 12000

var (
	// offset keeps processes apart, and tried keeps the ports of one process apart.
	offset = rand.Int64N(count)
	tried  atomic.Int64
)

// Port returns a loopback port that nothing listens on. It panics if there is none.
func Port() string {
	for range count {
		port := strconv.FormatInt(lowest+(offset+tried.Add(1))%count, 10)
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			_ = listener.Close()
			return port
		}
	}
	panic("no loopback port is free")
}

// Address is a loopback address with a free [Port].
func Address() string { return "127.0.0.1:" + Port() }
