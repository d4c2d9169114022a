"""What the agents under test share: their question, a local tool and the addresses of two MCP servers."""

import asyncio
import inspect
import json
import os
import sys

INSTRUCTIONS = "You answer a shop's customers."
QUESTION = "When will order A1 arrive, and will the weather in Leeds hold it up?"
FOLLOW_UP = "Thanks. Could you check it once more?"
MODEL = "gpt-4o"

PARCELS_URL = os.environ["PARCELS_URL"]
WEATHER_COMMAND, *WEATHER_ARGS = json.loads(os.environ["WEATHER_COMMAND"])

outages = int(os.environ["ORDER_OUTAGES"])


def get_order(order_id: str) -> str:
    """Look up an order.

    Args:
        order_id: The order's number.
    """
    global outages
    if outages > 0:
        outages -= 1
        raise TimeoutError("the order service timed out")
    return json.dumps({"id": order_id, "state": "shipped", "parcel": "P7"})


GET_ORDER_SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}


def main(*scenarios):
    """Run the scenario that the command line names, and print its answer."""
    answer = {scenario.__name__: scenario for scenario in scenarios}[sys.argv[1]]()
    print(asyncio.run(answer) if inspect.iscoroutine(answer) else answer)
