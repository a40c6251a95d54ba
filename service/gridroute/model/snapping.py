"""What `snap` did to a request's points."""

from collections.abc import Sequence
from typing import Any

from gridroute.model.cells import Point

# The pointer to a point in the request, its cell, and the cell that it moved to.
Move = tuple[str, Point, Point]


def snapped_field(moves: Sequence[Move] | None) -> dict[str, list[dict[str, Any]]]:
    """What a reply gains. It is nothing if the request had no `snap`."""
    if moves is None:
        return {}
    return {"snapped": [{"pointer": at, "from": list(was), "to": list(now)} for at, was, now in moves]}
