"""An MCP server on the official SDK. Usage: server.py weather|orders [sse|streamable-http PORT]"""

import sys
from typing import Annotated

from mcp.server.mcpserver import Elicit, MCPServer, Resolve
from mcp.types import ToolAnnotations
from pydantic import BaseModel

weather = MCPServer("weather", log_level="WARNING")
orders = MCPServer("orders", log_level="WARNING")


@weather.tool(annotations=ToolAnnotations(read_only_hint=True))
def get_weather(city: str) -> str:
    """Tell the weather in a city."""
    return f"Dry and mild in {city}."


class Consent(BaseModel):
    confirm: bool


def ask(order_id: str) -> Elicit[Consent]:
    return Elicit(f"Cancel order {order_id}?", Consent)


@orders.tool(annotations=ToolAnnotations(destructive_hint=True))
def cancel_order(order_id: str, consent: Annotated[Consent, Resolve(ask)]) -> str:
    """Cancel an order, once the user has agreed."""
    return f"Order {order_id} is cancelled." if consent.confirm else f"Order {order_id} stays as it is."


@orders.tool(annotations=ToolAnnotations(destructive_hint=True))
def delete_order(order_id: str) -> str:
    """Delete an order."""
    return f"Order {order_id} is deleted."


if __name__ == "__main__":
    server = {"weather": weather, "orders": orders}[sys.argv[1]]
    if len(sys.argv) > 2:
        server.run(sys.argv[2], port=int(sys.argv[3]))
    else:
        server.run()
