"""Making a reply, and sending a large one: compressed if the caller asks, and counted until it has gone."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping

from flask import Response, request

from gridroute.formats.reading import ReadWarning
from gridroute.model.errors import GridrouteError, Overloaded
from gridroute.operations import encode
from gridroute.web.body import PIECE_BYTES
from gridroute.web.exchange import current_exchange
from gridroute.web.problems import overloaded, refuse
from gridroute.web.service import current_service
from gridroute.web.ticket import Ticket

WARNINGS_HEADER = "Gridroute-Warnings"  # for a reply that is not JSON
MIN_COMPRESSED_BYTES = 8 * 1024
COMPRESSED_TYPES = ("application/json", "application/yaml", "image/svg+xml", "application/octet-stream")
GZIP_LEVEL = 1  # on replies, the default level takes several times as long to save a few percent more
STREAM_BYTES = 2 << 20  # what a streamed reply holds at a time


def json_reply(reply: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encode(reply), status, headers, content_type="application/json")


def empty_reply() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


def _gzipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(GZIP_LEVEL, wbits=16 + zlib.MAX_WBITS)
    for piece in pieces:
        for start in range(0, len(piece), PIECE_BYTES):
            yield packer.compress(memoryview(piece)[start : start + PIECE_BYTES])
        yield packer.flush(zlib.Z_SYNC_FLUSH)  # the next piece of a stream may be long in coming
    yield packer.flush()


def _then(pieces: Iterable[bytes], done: Callable[[], None]) -> Iterator[bytes]:
    try:
        yield from pieces
    finally:
        done()


def _replace_body(response: Response, wrap: Callable[[Iterable[bytes]], Iterator[bytes]]) -> None:
    if close := getattr(response.response, "close", None):
        response.call_on_close(close)
    response.response = wrap(response.iter_encoded())


def compress(response: Response) -> Response:
    size = response.content_length
    if size is not None and size < MIN_COMPRESSED_BYTES:
        return response
    if response.mimetype not in COMPRESSED_TYPES or response.direct_passthrough or response.content_encoding:
        return response
    if response.content_range or response.accept_ranges:  # ranges count the bytes as they stand
        return response
    response.vary.add("Accept-Encoding")
    if request.accept_encodings["gzip"]:
        response.content_encoding = "gzip"
        if etag := response.get_etag()[0]:
            response.set_etag(etag, weak=True)  # a strong one promises the same bytes
        if size is not None and size <= PIECE_BYTES:
            response.set_data(b"".join(_gzipped(response.iter_encoded())))
        else:
            _replace_body(response, _gzipped)
            del response.headers["Content-Length"]
    return response


def count_until_sent(response: Response) -> Response:
    """A caller that reads slowly keeps the reply in memory, and a thread busy."""
    size = STREAM_BYTES if response.is_streamed else response.content_length or 0
    if size <= PIECE_BYTES:
        return response
    exchange = current_exchange()
    ticket = exchange.ticket = exchange.ticket or Ticket(current_service().admission, request.environ)
    try:
        ticket.send(size)
    except (Overloaded, GridrouteError) as error:  # Flask's error handlers do not cover this hook
        response.close()
        return overloaded(error) if isinstance(error, Overloaded) else refuse(error)
    exchange.ticket = None  # so the end of the request leaves it open
    _replace_body(response, lambda pieces: _then(pieces, ticket.close))
    response.call_on_close(ticket.close)  # for a reply whose body is never read, as after HEAD
    return response


def file_reply(content: bytes, media_type: str, warnings: list[ReadWarning]) -> Response:
    """A body that is not JSON has no room for warnings, so their codes go in a header."""
    codes = ", ".join(warning.code for warning in warnings)
    return Response(content, headers={WARNINGS_HEADER: codes} if codes else {}, mimetype=media_type)
