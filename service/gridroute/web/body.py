"""A request's body, unpacked, and never more of it than the limit."""

import gzip
import zlib
from collections.abc import Callable
from typing import IO, cast
from wsgiref.types import WSGIEnvironment

from gunicorn.http.errors import ParseException
from werkzeug.wsgi import LimitedStream

from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import MIB, Limits, setting_name

SMALL_BODY_BYTES = 256 * 1024
_BROKEN_TRANSFER = (OSError, ParseException)
_BROKEN_GZIP = (gzip.BadGzipFile, zlib.error, EOFError)


def _too_large(limits: Limits) -> GridrouteError:
    detail = (
        f"The body is past the limit of {limits.max_body_bytes:,} bytes ({setting_name('max_body_bytes')})."
    )
    return GridrouteError("too-large", detail)


class _Packed:
    """The bytes as sent. They are limited too, since gzip can be padded to unpack to nothing."""

    def __init__(self, stream: IO[bytes], limits: Limits) -> None:
        self._stream, self._limits, self._count = stream, limits, 0

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self._count += len(data)
        if self._count > self._limits.max_body_bytes:
            raise _too_large(self._limits)
        return data


def _unpacking(stream: IO[bytes], encoding: str, limits: Limits) -> IO[bytes]:
    if encoding not in ("gzip", "x-gzip"):
        detail = f"The Content-Encoding {quoted(encoding)} is not supported. Send gzip, or none."
        raise GridrouteError("unsupported", detail)
    return cast(IO[bytes], gzip.GzipFile(fileobj=cast(IO[bytes], _Packed(stream, limits)), mode="rb"))


def _read_all(stream: IO[bytes], limits: Limits, on_large: Callable[[], None]) -> bytes:
    pieces = [stream.read(SMALL_BODY_BYTES + 1)]
    size = len(pieces[0])
    if size > SMALL_BODY_BYTES:
        on_large()
        while size <= limits.max_body_bytes and (piece := stream.read(MIB)):
            pieces.append(piece)
            size += len(piece)
    if size > limits.max_body_bytes:
        raise _too_large(limits)
    return b"".join(pieces)


def read_body(environ: WSGIEnvironment, limits: Limits, on_large: Callable[[], None]) -> bytes:
    """`on_large` is called before more than SMALL_BODY_BYTES are held, and may refuse by raising."""
    declared = environ.get("CONTENT_LENGTH", "")
    length = int(declared) if declared.isdecimal() else 0
    if length > limits.max_body_bytes:
        raise _too_large(limits)
    stream = environ["wsgi.input"]
    if "wsgi.input_terminated" not in environ:
        stream = LimitedStream(stream, length)
    encoding = environ.get("HTTP_CONTENT_ENCODING", "").strip().lower()
    is_packed = encoding not in ("", "identity")
    try:
        body = _read_all(_unpacking(stream, encoding, limits) if is_packed else stream, limits, on_large)
    except _BROKEN_GZIP:
        raise GridrouteError("malformed-json", "The body is marked as gzip, but is not whole gzip.") from None
    except _BROKEN_TRANSFER:
        raise GridrouteError("malformed-json", "The body stalled, or its chunks are malformed.") from None
    if len(body) < length and not is_packed:
        raise GridrouteError("malformed-json", "The body ended before its Content-Length.")
    return body
