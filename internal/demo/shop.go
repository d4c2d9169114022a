package demo

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const mcpPath = "/mcp"

type (
	object = map[string]any

	orderQuery struct {
		ID string `json:"id"`
	}
	parcelQuery struct {
		Parcel string `json:"parcel"`
	}
	stockQuery struct {
		Product string `json:"product"`
	}
	ticketQuery struct {
		Query string `json:"query"`
	}
	couponList struct {
		Codes []string `json:"codes"`
	}
)

// newShop serves the shop's tools over MCP. Its warehouse fails the first time that it is asked.
func newShop() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1"}, nil)
	reads, destroys := &mcp.ToolAnnotations{ReadOnlyHint: true}, &mcp.ToolAnnotations{DestructiveHint: new(true)}
	var warehouseAwake atomic.Bool

	addTool(server, "get_order", "Look up an order.", reads, func(q orderQuery) (object, error) {
		switch q.ID {
		case "A1":
			return object{"id": q.ID, "state": "shipped", "parcel": "P-204"}, nil
		case "B7":
			return object{"id": q.ID, "state": "refunded", "refund": "39.90"}, nil
		}
		return nil, fmt.Errorf("there is no order %s", q.ID)
	})
	addTool(server, "track_parcel", "Say when a parcel arrives.", reads, func(q parcelQuery) (object, error) {
		return object{"parcel": q.Parcel, "arrives": "Friday"}, nil
	})
	addTool(server, "get_stock", "Count a product in the warehouse.", reads, func(q stockQuery) (object, error) {
		if !warehouseAwake.Swap(true) {
			return nil, errors.New("the warehouse service timed out")
		}
		return object{"product": q.Product, "in_stock": 14}, nil
	})
	addTool(server, "search_tickets", "Search support tickets.", reads, func(ticketQuery) (object, error) {
		return object{"tickets": []string{}}, nil
	})
	addTool(server, "list_coupons", "List the shop's coupons.", reads, func(struct{}) (object, error) {
		return object{"expired": []string{"SPRING10"}, "active": []string{"VIP25"}}, nil
	})
	addTool(server, "delete_coupons", "Delete coupons for good.", destroys, func(list couponList) (object, error) {
		return object{"deleted": len(list.Codes)}, nil
	})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
}

func addTool[In any](server *mcp.Server, name, description string, hints *mcp.ToolAnnotations, run func(In) (object, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description, Annotations: hints},
		func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, object, error) {
			out, err := run(in)
			return nil, out, err
		})
}
