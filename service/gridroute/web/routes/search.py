"""The routes that search. Each is a thin call into `operations`."""

from collections.abc import Callable
from typing import Any

from gridroute import operations
from gridroute.schemas import replies, requests
from gridroute.web.call import Call
from gridroute.web.routing import SEARCH_ERRORS, PlainView, Reply, json_body, new_blueprint, plain_route

blueprint = new_blueprint("search", "Routes and costs on a board.")

_BOARD = ["S...", ".#.#", "...G"]
_TIMING = {"Server-Timing": "Milliseconds spent on `parse` and `search`, and in `total`."}


def _search_route(path: str, request: Any, reply: Any, example: object) -> Callable[[PlainView], PlainView]:
    answer = Reply('The answer. "There is no route" is one too.', reply, headers=_TIMING)
    body = json_body(request, example)
    return plain_route(blueprint, "POST", path, body=body, replies={200: answer}, errors=SEARCH_ERRORS)


def _run(operation: Callable[[object, operations.Context], operations.Reply], call: Call) -> bytes:
    with call.slot():
        text = operations.encode(operation(call.json(), call.context))
    # The operations refuse by estimate, before they build a reply. This is the exact bound.
    call.settings.limits.check("max_reply_bytes", len(text), "bytes in the reply")
    return text


@_search_route(
    "/v1/solve",
    requests.SolveRequestSchema,
    replies.SolutionSchema,
    {"board": [[0, 0, 0], [0, 0, 0], [0, 0, 0]], "preset": "race-track"},
)
def solve(call: Call) -> bytes:
    """Find the cheapest route

    Gives the route, its cost and its counts. Within one release, the same request gets the same reply.
    """
    return _run(operations.solve, call)


@_search_route(
    "/v1/compare",
    requests.CompareRequestSchema,
    replies.ComparisonSchema,
    {"board": ["00010", "01000", "00001", "00100", "10000"], "preset": "race-track"},
)
def compare(call: Call) -> bytes:
    """Run several algorithms on one problem

    Each gets an even share of the deadline. One that runs out of time or memory gives an error in its place.
    """
    return _run(operations.compare, call)


@_search_route(
    "/v1/verify",
    requests.VerifyRequestSchema,
    replies.VerdictSchema,
    {"board": _BOARD, "path": [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [2, 3]]},
)
def verify(call: Call) -> bytes:
    """Check and price a route of your own

    Says whether the path obeys the rules, what it costs, and whether a cheaper one exists.
    """
    return _run(operations.verify, call)


@_search_route(
    "/v1/batch",
    requests.BatchRequestSchema,
    replies.BatchSchema,
    {"board": _BOARD, "queries": [{"goal": [0, 3]}, {"preset": "race-track"}]},
)
def batch(call: Call) -> bytes:
    """Answer many queries on one board

    The results come in the order of the queries. A bad query gives an error in its place and harms no other.
    """
    return _run(operations.batch, call)


@_search_route(
    "/v1/matrix",
    requests.MatrixRequestSchema,
    replies.MatrixSchema,
    {"board": _BOARD, "sources": [[0, 0], [0, 3]], "targets": [[2, 0], [2, 3]]},
)
def matrix(call: Call) -> bytes:
    """Find the cost from each source to each target

    An entry is what a solve between the two points would cost.
    """
    return _run(operations.matrix, call)


@_search_route(
    "/v1/field", requests.FieldRequestSchema, replies.CostFieldSchema, {"board": _BOARD, "max_cost": 4}
)
def field(call: Call) -> bytes:
    """Find the cost from one start to every cell

    With `max_cost`, this is the range of a unit that has so much to spend.
    """
    return _run(operations.cost_field, call)
