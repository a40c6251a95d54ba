"""A picture of a route, a field or a fleet."""

from typing import Any

from flask import Response, request

from gridroute import operations
from gridroute.render import MEDIA_TYPES
from gridroute.schemas.fields import Choice
from gridroute.schemas.fleets import FleetRequestSchema
from gridroute.schemas.options import OptionsSchema
from gridroute.schemas.requests import FieldRequestSchema, SolveRequestSchema
from gridroute.web.blueprint import BINARY, SEARCH_ERRORS, Blueprint, described
from gridroute.web.replies import WARNINGS_HEADER, file_reply
from gridroute.web.work import work_slot

blueprint = Blueprint("pictures", "A board and its route, drawn.")

_BYTES = "application/octet-stream"  # the one kind of file that some generated clients take
_WARNINGS = described({WARNINGS_HEADER: "The codes of the `warnings` that a solve of this body would give."})


class RenderOptionsSchema(OptionsSchema):
    format = Choice("The kind of picture.", MEDIA_TYPES, "PictureFormat", load_default="svg")
    of = Choice("The route whose body this takes.", operations.PICTURES, "PictureOf", load_default="solve")


@blueprint.post("/v1/render")
@blueprint.options(RenderOptionsSchema)
@blueprint.body(
    {"anyOf": [SolveRequestSchema, FieldRequestSchema, FleetRequestSchema]},
    {"board": ["S...", ".#.#", "...G"], "preset": "race-track"},
)
@blueprint.response(
    200, BINARY, content_type=MEDIA_TYPES["svg"], description="The picture.", headers=_WARNINGS
)
@blueprint.alt_response(200, schema=BINARY, content_type=MEDIA_TYPES["png"], description="The picture.")
@blueprint.alt_response(200, schema=BINARY, content_type=_BYTES, description="The picture.")
@blueprint.refusals(*SEARCH_ERRORS)
def render(options: dict[str, Any]) -> Response:
    """Draw the cheapest route, a field or a fleet

    Takes the body of a solve. With `explored` in `include`, the cells that the search expanded are tinted.
    A board with no route is still drawn. With `of=field` it takes the body of a field, and draws a heat map.
    With `of=fleet` it takes the body of a fleet, and draws the plan. In an SVG, the agents move.
    """
    draw, format = operations.PICTURES[options["of"]], options["format"]
    with work_slot() as work:
        picture = draw(work.json(), work.context, format)
    media_type = request.accept_mimetypes.best_match([MEDIA_TYPES[format], _BYTES], MEDIA_TYPES[format])
    return file_reply(picture, media_type, work.context.warnings)
