"""Stored boards."""

from collections.abc import Iterator
from typing import Any

from flask import Response, request, url_for
from werkzeug.sansio import multipart

from gridroute.formats.files import File, Reading, ReadOptions
from gridroute.model.budget import checkpoint, reserve, stage
from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import Limits
from gridroute.operations import timeout_ms_of
from gridroute.schemas import boards as schemas
from gridroute.schemas.board_fields import fields_of
from gridroute.schemas.fields import ref
from gridroute.schemas.files import NewBoardSchema, read_new_board
from gridroute.schemas.problems import check_list_lengths
from gridroute.web.blueprint import BINARY, Blueprint, described, path_parameter
from gridroute.web.replies import empty_reply, json_reply
from gridroute.web.service import callers_boards
from gridroute.web.work import Work, work_slot

blueprint = Blueprint("boards", "Boards that are uploaded once and then named by `board_id`.")

MULTIPART_COPIES = 3  # the decoder's buffer, its pieces, and those joined

_FILES = {"application/octet-stream": BINARY, "multipart/form-data": ref("BoardFiles")}
_BOARD_ID = path_parameter("board_id", "As given when the board was stored.")
_LOCATION = described({"Location": "Where to ask for the board."})


def _multipart_events(body: bytes) -> Iterator[multipart.Event]:
    try:
        decoder = multipart.MultipartDecoder(request.mimetype_params["boundary"].encode("ascii"))
        decoder.receive_data(body)
        decoder.receive_data(None)
        while not isinstance(event := decoder.next_event(), multipart.Epilogue):
            yield event
    except (KeyError, ValueError):
        detail = "The body is marked as multipart, but has no boundary or is not whole."
        raise GridrouteError("invalid-request", detail) from None


def _parts(body: bytes, limits: Limits) -> list[File]:
    reserve(len(body) * MULTIPART_COPIES)
    parts: list[tuple[str, list[bytes]]] = []
    for event in _multipart_events(body):
        if isinstance(event, multipart.Data):
            parts[-1][1].append(event.data)
        elif isinstance(event, multipart.Field | multipart.File):
            if event.name != "file":
                detail = (
                    f"A part is named {quoted(event.name)}. Name each 'file', and put options in the query."
                )
                raise GridrouteError("invalid-request", detail)
            parts.append((getattr(event, "filename", ""), []))
            if len(parts) > limits.max_upload_parts:  # the rest are counted without being read
                sent = body.count(b"--" + request.mimetype_params["boundary"].encode()) - 1
                limits.check("max_upload_parts", max(sent, len(parts)), "parts")
    if not parts:
        raise GridrouteError("invalid-request", "The body has no part named 'file'.")
    return [File(name, b"".join(pieces)) for name, pieces in parts]


def _read_upload(work: Work, options: dict[str, Any]) -> Reading:
    limits = work.context.limits
    check_list_lengths(options, limits)
    files = _parts(work.body, limits) if request.mimetype == "multipart/form-data" else [File("", work.body)]
    return read_new_board(files, ReadOptions(**options), limits, callers_boards().get)


@blueprint.post("/v1/boards")
@blueprint.options(schemas.UploadOptionsSchema)
@blueprint.body(NewBoardSchema, {"board": ["S..#", ".#..", "...G"]}, **_FILES)
@blueprint.response(
    201, schemas.UploadedBoardSchema, description="The board is now stored.", headers=_LOCATION
)
@blueprint.alt_response(
    200,
    schema=schemas.UploadedBoardSchema,
    description="The same board was already stored.",
    headers=_LOCATION,
)
@blueprint.refusals("invalid-board", "out-of-bounds", "not-found", "storage-unavailable", "storage-full")
def create_board(options: dict[str, Any]) -> Response:
    """Store a board

    Send JSON, one file as the whole body, or multipart parts named `file`: a ROS map and its image, or a
    Tiled map and its tilesets. The kind of file is told from its content, not from `Content-Type`.

    JSON with `base` and `edits` stores an edited copy of a stored board. The copy keeps the marks, terrain,
    heights and placement of its base, and outlives it.
    """
    asked = options.pop("timeout_ms", None)
    with work_slot(asked or schemas.UPLOAD_TIMEOUT_MS) as work:
        timeout_ms_of({"timeout_ms": asked} if asked else {}, work.context)  # refuses one past the limit
        with stage():
            reading = _read_upload(work, options)
        checkpoint()
        reserve(reading.board.nbytes)
        facts, is_new = callers_boards().add(reading.board, reading.format)
    location = {"Location": url_for(".read_board", board_id=facts["board_id"])}
    reply = facts | schemas.details_of(reading.board) | schemas.remarks_of(reading)
    return json_reply(reply, 201 if is_new else 200, location)


@blueprint.get("/v1/boards")
@blueprint.options(schemas.PageOptionsSchema)
@blueprint.response(200, schemas.BoardPageSchema, description="One page.")
@blueprint.refusals("storage-unavailable")
def list_boards(options: dict[str, Any]) -> Response:
    """List the stored boards

    Follow `next` until it is null.
    """
    limit = options.get("limit", schemas.DEFAULT_PAGE)
    found = callers_boards().page(options.get("after", ""), limit + 1)
    page = found[:limit]
    following = (
        url_for(".list_boards", limit=limit, after=page[-1]["board_id"]) if len(found) > limit else None
    )
    reply = {"boards": [facts for facts in page if "error" not in facts], "next": following}
    unreadable = [{"id": facts["board_id"], "error": facts["error"]} for facts in page if "error" in facts]
    return json_reply(reply | {"unreadable": unreadable} if unreadable else reply)


@blueprint.get("/v1/boards/<board_id>", parameters=_BOARD_ID)
@blueprint.options(schemas.ReadOptionsSchema)
@blueprint.response(200, schemas.StoredBoardSchema, description="The board's facts.")
@blueprint.refusals("not-found", "too-large", "time-limit", "memory-limit", "storage-unavailable")
def read_board(options: dict[str, Any], board_id: str) -> Response:
    """Read a stored board

    The fields that `include=board` adds can go into any request that takes a board.
    """
    with work_slot() as work:
        board = callers_boards().get(board_id)
        reply = callers_boards().facts(board_id) | schemas.details_of(board)
        if "include" not in options:
            return json_reply(reply)
        text = work.encode(reply | fields_of(board, work.context.limits))
        return Response(text, content_type="application/json")


@blueprint.delete("/v1/boards/<board_id>", parameters=_BOARD_ID)
@blueprint.response(204, description="The board is gone.")
@blueprint.refusals("not-found", "storage-unavailable", "storage-full")
def delete_board(board_id: str) -> Response:
    """Delete a stored board

    It is gone at once for every worker and replica. Jobs that were accepted with it still finish.
    """
    callers_boards().delete(board_id)
    return empty_reply()
