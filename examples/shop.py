"""The tools that the example agents share: a shop with one order."""

import json
import os
import sys

INSTRUCTIONS = "You answer a shop's customers. Look the facts up with your tools, and say so if you cannot."

ORDERS = {"A1": {"id": "A1", "item": "kettle", "state": "shipped", "parcel": "P7"}}
PARCELS = {"P7": {"parcel": "P7", "location": "Leeds", "arrives": "Friday"}}

# The carrier fails this many times before it answers.
outages = int(os.environ.get("CARRIER_OUTAGES", "0"))


def question() -> str:
    return " ".join(sys.argv[1:]) or "When will order A1 arrive?"


def get_order(order_id: str) -> str:
    """Look up an order, with the number of its parcel."""
    if order_id not in ORDERS:
        raise LookupError(f"there is no order {order_id}")
    return json.dumps(ORDERS[order_id])


def track_parcel(parcel: str) -> str:
    """Ask the carrier where a parcel is and when it will arrive."""
    global outages
    if outages > 0:
        outages -= 1
        raise TimeoutError("the carrier did not answer")
    if parcel not in PARCELS:
        raise LookupError(f"there is no parcel {parcel}")
    return json.dumps(PARCELS[parcel])
