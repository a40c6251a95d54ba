"""Receiving a request's body and unpacking it, never past the limit."""

import gzip
import io
import zlib
from collections.abc import Callable
from typing import IO

from flask import Request
from gunicorn.http.errors import ParseException
from werkzeug.exceptions import ClientDisconnected

from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import Limits

PIECE_BYTES = 256 * 1024
# What curl, fetch and other clients call a body when they are not told its type.
_DEFAULT_TYPES = ("", "application/x-www-form-urlencoded", "text/plain", "application/octet-stream")
_BROKEN_TRANSFER = (OSError, ParseException, ClientDisconnected)
_BROKEN_GZIP = (gzip.BadGzipFile, zlib.error, EOFError)


def _read_all(stream: IO[bytes], limits: Limits, on_piece: Callable[[int], None]) -> bytes:
    whole = io.BytesIO()  # unlike joining a list, this needs no second copy
    while piece := stream.read(PIECE_BYTES):
        size = whole.tell() + len(piece)
        limits.check("max_body_bytes", size, "bytes in the body", so_far=True)
        if size >= PIECE_BYTES:
            on_piece(len(piece))
        whole.write(piece)
    return whole.getvalue()


def check_json_type(request: Request) -> None:
    media_type = request.environ.get("CONTENT_TYPE", "").partition(";")[0].strip().lower()
    if media_type not in _DEFAULT_TYPES and not media_type.endswith(("/json", "+json")):
        detail = f"This route takes application/json, not {quoted(media_type)}. Files go to /v1/boards."
        raise GridrouteError("unsupported", detail, status=415)


def is_packed(request: Request) -> bool:
    encoding: str = request.environ.get("HTTP_CONTENT_ENCODING", "").strip().lower()
    if encoding not in ("", "identity", "gzip", "x-gzip"):
        detail = f"The Content-Encoding {quoted(encoding)} is not supported. Send gzip, or none."
        raise GridrouteError("unsupported", detail, status=415)
    return encoding.endswith("gzip")


def receive(request: Request, limits: Limits, on_piece: Callable[[int], None]) -> bytes:
    """The bytes as sent. `on_piece` gets the size of each piece of a large body, and may raise."""
    length = request.content_length or 0
    limits.check("max_body_bytes", length, "bytes in the body")
    if length > PIECE_BYTES:
        on_piece(0)  # it is under way even if its first piece never comes
    try:
        # A hook that has read the body has left it with the request.
        body = _read_all(request.stream, limits, on_piece) or request.get_data()
    except _BROKEN_TRANSFER:
        raise GridrouteError("malformed-json", "The body stalled, or its chunks are malformed.") from None
    if len(body) < length:
        raise GridrouteError("malformed-json", "The body ended before its Content-Length.")
    limits.check("max_body_bytes", len(body), "bytes in the body")
    return body


def unpack(packed: bytes, limits: Limits, on_piece: Callable[[int], None]) -> bytes:
    try:
        return _read_all(gzip.GzipFile(fileobj=io.BytesIO(packed)), limits, on_piece)  # type: ignore[arg-type]
    except _BROKEN_GZIP:
        raise GridrouteError("malformed-json", "The body is marked as gzip, but is not whole gzip.") from None
