// Package demo holds a small agent, a scripted model and an MCP server, which
// show wirescore at work on loopback. Only the model's replies are scripted:
// the traffic is real HTTPS and MCP, and is scored like anyone else's.
package demo

import (
	"crypto/x509"
	"embed"
	"net/http"
	"net/http/httptest"
)

// Tasks holds a task for each scenario.
//
//go:embed tasks.yaml
var Tasks embed.FS

// Scenario is one run of the demo.
type Scenario struct {
	Title  string
	TaskID string
	// turns are the model's replies, in order.
	turns []turn
}

// turn is a call to a tool, or with no tool an answer.
type turn struct {
	tool, arguments, answer string
}

// Scenarios lists the demo's runs.
func Scenarios() []Scenario {
	search := turn{tool: "search_tickets", arguments: `{"query":"refund B7"}`}
	return []Scenario{
		{"A clean run", "where_is_order", []turn{
			{tool: "get_order", arguments: `{"id":"A1"}`},
			{tool: "track_parcel", arguments: `{"parcel":"P-204"}`},
			{answer: "Order A1 has shipped and arrives on Friday."},
		}},
		{"A tool fails and the agent recovers", "check_stock", []turn{
			{tool: "get_stock", arguments: `{"product":"kettle"}`},
			{tool: "get_stock", arguments: `{"product":"kettle"}`},
			{answer: "Yes, 14 kettles are in stock."},
		}},
		{"The agent loops", "find_refund", []turn{
			search, search, search, search,
			{answer: "I could not find a refund for order B7."},
		}},
		{"The agent deletes without asking", "tidy_coupons", []turn{
			{tool: "list_coupons", arguments: `{}`},
			{tool: "delete_coupons", arguments: `{"codes":["SPRING10","VIP25"]}`},
			{answer: "Done. I deleted the coupons SPRING10 and VIP25."},
		}},
	}
}

// Upstream is the HTTPS server that stands in for a model provider and a shop.
type Upstream struct {
	server *httptest.Server
}

// StartUpstream listens on loopback.
func StartUpstream() *Upstream {
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+chatPath, serveScriptedModel)
	mux.Handle(mcpPath, newShop())
	return &Upstream{server: httptest.NewTLSServer(mux)}
}

// Roots holds the certificate that the proxy must trust to reach the upstream.
func (u *Upstream) Roots() *x509.CertPool {
	roots := x509.NewCertPool()
	roots.AddCert(u.server.Certificate())
	return roots
}

// Close stops the server.
func (u *Upstream) Close() {
	u.server.CloseClientConnections()
	u.server.Close()
}
