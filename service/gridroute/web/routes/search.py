"""The routes that search. Each is a thin call into `operations`."""

from collections.abc import Callable
from typing import Any

from flask import Response
from marshmallow import Schema

from gridroute import operations
from gridroute.model.errors import GridrouteError
from gridroute.model.questions import FIELD_FILES
from gridroute.schemas import fleets, replies, requests
from gridroute.web.blueprint import BINARY, SEARCH_ERRORS, Blueprint, View, described
from gridroute.web.replies import file_reply
from gridroute.web.work import work_slot

blueprint = Blueprint("search", "Routes and costs on a board.")

_BOARD = ["S...", ".#.#", "...G"]
_ANSWER = 'The answer. "There is no route" is one too.'
_TIMING = described({"Server-Timing": "Milliseconds spent on `parse` and `search`, and in `total`."})


def _answers(schema: type[Schema]) -> Callable[[View], View]:
    answers = blueprint.response(200, schema, description=_ANSWER, headers=_TIMING)
    return lambda view: blueprint.refusals(*SEARCH_ERRORS)(answers(view))


def _run(operation: Callable[[object, operations.Context], operations.Reply | bytes]) -> Response:
    with work_slot() as work:
        body: Any = work.json()
        reply = operation(body, work.context)
        if isinstance(reply, bytes):
            return file_reply(reply, FIELD_FILES[body["format"]], work.context.warnings)
        if work.context.warnings:
            reply["warnings"] = [warning._asdict() for warning in work.context.warnings]
        return Response(work.encode(reply), content_type="application/json")


@blueprint.post("/v1/solve")
@blueprint.body(
    requests.SolveRequestSchema, {"board": [[0, 0, 0], [0, 0, 0], [0, 0, 0]], "preset": "race-track"}
)
@_answers(replies.SolutionSchema)
def solve() -> Response:
    """Find the cheapest route

    Gives the route, its cost and its counts. Within one release, the same request gets the same reply.
    """
    return _run(operations.solve)


@blueprint.post("/v1/compare")
@blueprint.body(
    requests.CompareRequestSchema,
    {"board": ["00010", "01000", "00001", "00100", "10000"], "preset": "race-track"},
)
@_answers(replies.ComparisonSchema)
def compare() -> Response:
    """Run several algorithms on one problem

    Each gets an even share of the deadline. One that runs out of time or memory gives an error in its place.
    """
    return _run(operations.compare)


@blueprint.post("/v1/verify")
@blueprint.body(
    requests.VerifyRequestSchema, {"board": _BOARD, "path": [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [2, 3]]}
)
@_answers(replies.VerdictSchema)
def verify() -> Response:
    """Check and price a route of your own

    Says whether the path obeys the rules, what it costs, and whether a cheaper one exists.
    """
    return _run(operations.verify)


@blueprint.post("/v1/batch")
@blueprint.body(
    requests.BatchRequestSchema, {"board": _BOARD, "queries": [{"goal": [0, 3]}, {"preset": "race-track"}]}
)
@_answers(replies.BatchSchema)
def batch() -> Response:
    """Answer many queries on one board

    The results come in the order of the queries. A bad query gives an error in its place and harms no other.
    """
    return _run(operations.batch)


@blueprint.post("/v1/matrix")
@blueprint.body(
    requests.MatrixRequestSchema, {"board": _BOARD, "sources": [[0, 0], [0, 3]], "targets": [[2, 0], [2, 3]]}
)
@_answers(replies.MatrixSchema)
def matrix() -> Response:
    """Find the cost from each source to each target

    An entry is what a solve between the two points would cost.
    """
    return _run(operations.matrix)


@blueprint.post("/v1/field")
@blueprint.body(requests.FieldRequestSchema, {"board": _BOARD, "max_cost": 4})
@_answers(replies.CostFieldSchema)
@blueprint.alt_response(200, schema=BINARY, content_type=FIELD_FILES["npy"], description=_ANSWER)
@blueprint.alt_response(200, schema=BINARY, content_type=FIELD_FILES["geotiff"], description=_ANSWER)
def field() -> Response:
    """Find the cost from a start to every cell, from every cell to a goal, or of a route through each

    With `max_cost`, this is the range of a unit that has so much to spend. A generated client may read only
    the JSON formats from here: for a file, it calls `/v1/field/file`.
    """
    return _run(operations.cost_field)


def _field_as_file(body: object, context: operations.Context) -> operations.Reply | bytes:
    if isinstance(body, dict):
        if body.get("format") is None:
            body["format"] = "npy"
        elif body["format"] not in list(FIELD_FILES):
            detail = f"Here format must be {' or '.join(FIELD_FILES)}. For JSON, call /v1/field."
            raise GridrouteError.at("/format", "invalid-request", detail)
    return operations.cost_field(body, context)


@blueprint.post("/v1/field/file")
@blueprint.body(requests.FieldRequestSchema, {"board": _BOARD, "format": "npy"})
@blueprint.response(200, BINARY, content_type=FIELD_FILES["npy"], description="The file.", headers=_TIMING)
@blueprint.alt_response(200, schema=BINARY, content_type=FIELD_FILES["geotiff"], description="The file.")
@blueprint.refusals(*SEARCH_ERRORS)
def field_file() -> Response:
    """Get a field as a file

    As `/v1/field`, for clients that expect one type of reply from a route. `format` is `npy`, which is the
    default here, or `geotiff`.
    """
    return _run(_field_as_file)


@blueprint.post("/v1/fleet")
@blueprint.body(
    fleets.FleetRequestSchema,
    {"board": _BOARD, "agents": [{"start": [0, 0], "goal": [0, 3]}, {"start": [0, 3], "goal": [0, 0]}]},
)
@_answers(fleets.FleetPlanSchema)
def fleet() -> Response:
    """Plan paths for many agents, on which no two collide

    The plan is the best found in the time allowed. It is known to be the cheapest only if `optimal` is true.
    """
    return _run(operations.fleet)
