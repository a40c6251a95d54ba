"""A picture of a board and its route."""

from flask import Response, request

from gridroute import operations
from gridroute.model.errors import GridrouteError, did_you_mean, quoted
from gridroute.render import MEDIA_TYPES, draw
from gridroute.schemas.requests import SolveRequestSchema
from gridroute.web.call import Call
from gridroute.web.routing import SEARCH_ERRORS, Reply, json_body, new_blueprint, parameter, route

blueprint = new_blueprint("pictures", "A board and its route, drawn.")

DEFAULT_FORMAT = "svg"
MOST_QUICK_CELLS = 100 * 100  # on the board or along the route
DRAWING_BYTES_PER_CELL = 4


def _chosen_format() -> str:
    for name in request.args:
        if name != "format":
            detail = (
                f"Unknown query option {quoted(name)}. The only one is format; the rest goes in the body."
            )
            raise GridrouteError("invalid-request", detail)
    chosen, *others = request.args.getlist("format") or [DEFAULT_FORMAT]
    if others:
        raise GridrouteError("invalid-request", "Give format once.")
    if chosen not in MEDIA_TYPES:
        detail = f"format must be one of: {', '.join(MEDIA_TYPES)}.{did_you_mean(chosen, MEDIA_TYPES)}"
        raise GridrouteError("invalid-request", detail)
    return chosen


@route(
    blueprint,
    "POST",
    "/v1/render",
    parameters=[
        parameter(
            "format",
            "query",
            "The kind of picture.",
            {"type": "string", "enum": list(MEDIA_TYPES), "default": DEFAULT_FORMAT},
        )
    ],
    body=json_body(SolveRequestSchema, {"board": ["S...", ".#.#", "...G"], "preset": "race-track"}),
    replies={200: Reply("The picture.", {"type": "string", "format": "binary"}, tuple(MEDIA_TYPES.values()))},
    errors=SEARCH_ERRORS,
)
def render(call: Call) -> Response:
    """Draw the board and the cheapest route

    Takes the body of a solve. With `explored` in `include`, the cells that the search expanded are tinted.
    A board with no route is still drawn.
    """
    format = _chosen_format()
    with call.slot():
        problem, budget = operations.read_problem(call.json(), call.context)
        problem = problem._replace(path_format="cells", include=problem.include & {"explored"})
        result = operations.solve_problem(problem, budget, call.context)
        cells = problem.board.rows * problem.board.cols
        if max(cells, result.moves) > MOST_QUICK_CELLS:
            call.expect_long_work()
            call.reserve_memory(cells * DRAWING_BYTES_PER_CELL)
        return Response(draw(problem, result, format), mimetype=MEDIA_TYPES[format])
