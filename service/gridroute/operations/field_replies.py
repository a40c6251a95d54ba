"""A field in each of its formats: dense or sparse JSON, a NumPy file or a GeoTIFF."""

from io import BytesIO

import numpy as np
import orjson

from gridroute.formats.geotiff import write_geotiff
from gridroute.model.board import Board
from gridroute.model.budget import Budget
from gridroute.model.cost_field import CostField
from gridroute.model.snapping import snapped_field
from gridroute.operations.encoding import Reply, costs_json, encode

ENTRIES_PER_CHECK = 1 << 13
LEAST_BYTES_PER_ENTRY = len('{"cell":[0,0],"cost":0},')


def reached_json(found: CostField, budget: Budget) -> orjson.Fragment:
    """Written a block at a time, since the entries as dicts take many times the room of their text."""
    budget.check_reply(found.reachable * LEAST_BYTES_PER_ENTRY, so_far=True)
    with budget.applied():
        points, costs, onward, nearest = found.reached()
    pieces, written = [], 0
    for first in range(0, len(costs), ENTRIES_PER_CHECK):
        budget.check()
        block = slice(first, first + ENTRIES_PER_CHECK)
        pairs = zip(points[block].tolist(), costs[block].tolist(), strict=True)
        entries = [{"cell": cell, "cost": cost} for cell, cost in pairs]
        if onward is not None:
            for entry, cell in zip(entries, onward[block].tolist(), strict=True):
                entry["next"] = cell if cell[0] >= 0 else None
        if nearest is not None:
            for entry, position in zip(entries, nearest[block].tolist(), strict=True):
                entry["nearest"] = position
        pieces.append(encode(entries)[1:-1].replace(b".0,", b",").replace(b".0}", b"}"))
        written += len(pieces[-1])
        budget.check_reply(written, so_far=True)
        budget.reserve(2 * len(pieces[-1]))  # the piece, and its place in the whole
    return orjson.Fragment(b"[%s]" % b",".join(pieces))


def direction_rows(found: CostField) -> list[str]:
    return [row.tobytes().decode() for row in found.directions()]


def field_reply(found: CostField, format: str, budget: Budget) -> Reply:
    reply: Reply = {}
    with budget.applied():
        if format == "sparse":
            reply["reached"] = reached_json(found, budget)
        else:
            with budget.stage():  # the array is dropped once its text is written
                reply["costs"] = costs_json(found.costs(np.nan), budget)
            if found.cell_nearest is not None:
                with budget.stage():
                    reply["nearest"] = costs_json(found.nearest(np.nan), budget)
            if found.parents is not None:
                budget.reserve(len(found.grid.kinds))
                reply["directions"] = direction_rows(found)
    reply |= {"reachable": found.reachable, "explored_states": found.explored_states}
    return reply | snapped_field(found.snapped)


def field_file(found: CostField, board: Board, format: str, budget: Budget) -> bytes:
    with budget.applied():
        if format == "geotiff":
            nearest = {} if found.cell_nearest is None else {"nearest": found.nearest(np.nan)}
            return write_geotiff(board, {"cost": found.costs(np.nan), **nearest})
        costs = found.costs()
    budget.reserve(2 * costs.nbytes)
    file = BytesIO()
    np.save(file, np.ascontiguousarray(costs))
    return file.getvalue()
