"""From bytes to text, and from text to lines."""

import json
import re
from collections.abc import Sequence

from gridroute.formats.dialect import SEPARATORS
from gridroute.formats.refusals import unreadable
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.limits import Limits

FEW_LINES = 1 << 16
# What a line with separators or spaces costs to read, however short it is.
CELLS_PER_PADDED_LINE = 16
BYTES_PER_LINE = 80
DOS_END_OF_FILE = "\x1a"
BYTE_ORDER_MARK = "\ufeff"
# The first is what a program on Windows writes when it converts line endings twice.
_LINE_ENDINGS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")
_OPENING_FENCE = re.compile(r"\s*+```\w*+[ \t]*+[\r\n]")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        remedy = "Save text as UTF-8, a sheet as CSV UTF-8, and a picture as PNG."
        raise unreadable(f"The file is not UTF-8, from byte {error.start:,} on. {remedy}") from None
    checkpoint()
    if "\0" in text:
        raise unreadable("The file is binary, and no known kind of picture or raster. Save a picture as PNG.")
    return text


def unwrapped(text: str, symbols: str) -> str:
    """Without the marks that begin and end a file, or a Markdown code fence that is none of `symbols`."""
    text = text.lstrip(BYTE_ORDER_MARK).removesuffix(DOS_END_OF_FILE)
    if "`" not in symbols and (fence := _OPENING_FENCE.match(text)):
        inside, closing, rest = text[fence.end() :].rpartition("```")
        if closing and not rest.strip():
            return inside
    return text


def lines_of(text: str, limits: Limits) -> list[str]:
    """The lines, without the empty ones before and after."""
    for ending in _LINE_ENDINGS:
        if ending[0] in text:
            text = text.replace(ending, "\n")
    checkpoint()
    text = text.strip("\n")
    if len(text) > FEW_LINES:
        _check_line_count(text, limits)
    checkpoint()
    return text.split("\n")


def _check_line_count(text: str, limits: Limits) -> None:
    """A line takes far more memory than its characters, so lines are counted before they are split."""
    breaks = text.count("\n")
    if not any(separator in text for separator in SEPARATORS):
        limits.check("max_cells", len(text) - breaks, "cells", "/board")
        limits.check("max_cells", breaks + 1, "lines", "/board")
    elif breaks > FEW_LINES:
        what = f"cells, at {CELLS_PER_PADDED_LINE} for each line"
        limits.check("max_cells", breaks * CELLS_PER_PADDED_LINE, what, "/board")
    # The lines, and a copy of them that a reader joins or trims.
    reserve(2 * len(text) * (1 if text.isascii() else 4) + breaks * BYTES_PER_LINE)


def without_blank_ends(lines: Sequence[str], blanks: str = "") -> Sequence[str]:
    first, end = 0, len(lines)
    while first < end and not lines[first].strip(blanks):
        first += 1
    while first < end and not lines[end - 1].strip(blanks):
        end -= 1
    return lines[first:end]
