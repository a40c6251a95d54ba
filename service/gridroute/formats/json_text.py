"""JSON text to values. A parser spends about 100 bytes on each `[]`, so the brackets are counted first."""

from codecs import BOM_UTF8
from collections.abc import Callable

import numpy as np
import orjson

from gridroute.formats.json_pieces import parse_counted, parse_in_pieces
from gridroute.model.budget import checkpoint, holding
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits, setting_name

MAX_DEPTH = 32
SMALL_BODY_BYTES, PIECE_BYTES = 1 << 16, 1 << 20
# The parser takes some tens of milliseconds over this many, and as long over a list as over ten numbers.
MAX_VALUES_AT_ONCE, VALUES_PER_CONTAINER = 1 << 21, 10
# A path or a tall board takes at least this much for each list.
BYTES_PER_LIST = 8
MAX_FIELDS_PER_OBJECT = 16

_ONE_KIND_OF_BRACKET = bytes.maketrans(b"{}", b"[]")
_STEP_IN_OR_OUT = bytes.maketrans(b"[]", b"\x01\xff")
_CONTENT = bytes(set(range(256)) - set(b'[]{},"'))


def parse_json(data: bytes, limits: Limits, *, is_job: bool = False) -> object:
    data = data.removeprefix(BOM_UTF8)
    parse: Callable[[bytes], object] = orjson.loads
    if len(data) > SMALL_BODY_BYTES:
        is_long = _count_values(data, limits, is_job) > MAX_VALUES_AT_ONCE
        parse = parse_in_pieces if is_long else parse_counted
    elif data.count(b"[") + data.count(b"{") > MAX_DEPTH:
        _check_depth(_outline(data).translate(None, b","))
    try:
        return parse(data)
    except orjson.JSONDecodeError as error:
        if "memory" in error.msg:  # orjson has no other way to say so
            advice = "" if limits.is_local else f" Lower {setting_name('max_body_bytes')}."
            raise GridrouteError(
                "too-large", f"There is not enough memory to parse this JSON.{advice}"
            ) from None
        detail = f"This is not valid JSON: {error}." if data.strip() else "Expected JSON, but got nothing."
        raise GridrouteError("malformed-json", detail) from None


def _count_values(data: bytes, limits: Limits, is_job: bool) -> int:
    """Roughly. Refuses too many, and too deep."""
    with holding(2 * len(data)):
        outline = _outline(data)
        checkpoint()
        brackets = outline.translate(None, b",")
        # The start alone tells deep nesting from sheer number, so that either gets its own refusal cheaply.
        _check_depth(brackets[:SMALL_BODY_BYTES])
        containers, commas = brackets.count(b"["), len(outline) - len(brackets)
        _check_counts(containers, commas, len(data), limits, is_job)
        _check_depth(brackets)
    return commas + VALUES_PER_CONTAINER * containers


def _outline(data: bytes) -> bytes:
    """The brackets and commas outside strings, with braces written as square brackets."""
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    pieces = []
    for start in range(0, len(data), PIECE_BYTES):
        checkpoint()
        pieces.append(
            data[start : start + PIECE_BYTES].translate(_ONE_KIND_OF_BRACKET, _CONTENT).replace(b'""', b"")
        )
    outline = b"".join(pieces)
    if b'"' not in outline:
        return outline
    marks = np.frombuffer(outline, np.uint8)
    is_quote = marks == ord('"')
    return bytes(marks[~(np.logical_xor.accumulate(is_quote) | is_quote)].data)


def _check_counts(containers: int, commas: int, size: int, limits: Limits, is_job: bool) -> None:
    queries = "max_job_queries" if is_job else "max_queries"
    points = limits.max_matrix_entries + limits.max_goals + limits.max_via + 2 * limits.max_edits
    points += 3 * limits.max_links
    most = 4 * getattr(limits, queries) + points + limits.max_legend_entries + size // BYTES_PER_LIST
    if containers > most:
        raise GridrouteError(
            "too-large",
            f"Too many lists and objects: {containers:,}, and the limit for a body of this size is {most:,} "
            f"(it follows {setting_name(queries)} and {setting_name('max_matrix_entries')}).",
        )
    if commas > limits.max_cells + limits.max_legend_entries + MAX_FIELDS_PER_OBJECT * containers:
        limits.check("max_cells", commas + 1, "values")


def _check_depth(brackets: bytes) -> None:
    steps, depth = np.frombuffer(brackets.translate(_STEP_IN_OR_OUT), np.int8), 0
    for first in range(0, len(steps), SMALL_BODY_BYTES):
        checkpoint()
        depths = steps[first : first + SMALL_BODY_BYTES].cumsum() + depth
        if depths.max() > MAX_DEPTH:
            raise GridrouteError("malformed-json", f"The JSON is nested more than {MAX_DEPTH} levels deep.")
        depth = depths[-1]
