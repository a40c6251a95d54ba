"""Boards as people type them: from bytes to lines, and from lines to a table or a drawing."""

import codecs
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from gridroute.formats.drawing import read_characters, read_drawing
from gridroute.formats.palette import Palette
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import two_ways, unreadable
from gridroute.formats.table import SEPARATORS, find_table, read_table
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits

T = TypeVar("T")

FEW_LINES = 1 << 16
# What a line with separators or spaces costs to read, however short it is.
CELLS_PER_PADDED_LINE = 16
DOS_END_OF_FILE = "\x1a"
BYTE_ORDER_MARK = "\ufeff"
# UTF-32 first, since its little-endian mark starts with that of UTF-16.
_MARKED_ENCODINGS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}
# The first is what a program on Windows writes when it converts line endings twice.
_LINE_ENDINGS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")
_DECIMAL = re.compile(r"[0-9]+\.[0-9]+")
_SAY_WHICH = "Give each row as a list of cells or, for a file, set format to drawing or table."


def decode(data: bytes) -> str:
    encoding = next((name for name, marks in _MARKED_ENCODINGS.items() if data.startswith(marks)), "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise unreadable(
            f"The file is no known kind of picture, and byte {error.start:,} is not {encoding.upper()} text. "
            "Save text as UTF-8, and a spreadsheet as CSV."
        ) from None
    if "\0" in text:
        raise unreadable("The file is binary, or UTF-16 without a byte-order mark. Save text as UTF-8.")
    return text.lstrip(BYTE_ORDER_MARK).removesuffix(DOS_END_OF_FILE)


def lines_of(text: str, limits: Limits) -> list[str]:
    """The lines, without the empty ones before and after."""
    for ending in _LINE_ENDINGS:
        if ending[0] in text:
            text = text.replace(ending, "\n")
    text = text.lstrip(BYTE_ORDER_MARK).strip("\n")
    if len(text) > FEW_LINES:
        _check_line_count(text, limits)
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


def read_text(lines: Sequence[str], palette: Palette, limits: Limits, *, are_rows: bool = False) -> Reading:
    """With `are_rows`, the caller has said that each line is a row, so none is a title."""
    text = "".join(lines)
    if not any(separator in text for separator in SEPARATORS):
        if not are_rows and len(lines) > 1 and all(map(_DECIMAL.fullmatch, lines)):
            raise two_ways("The text", "a drawing", "a table of one column", _SAY_WHICH)
        return Reading(read_characters(lines, palette, limits), "drawing")
    table = find_table(lines, palette, may_have_title=not are_rows)
    if table is None:
        return Reading(read_drawing(lines, palette, limits), "drawing")
    if table.separator in palette.legend and (drawn := attempt(lambda: read_drawing(lines, palette, limits))):
        if attempt(lambda: read_table(table, palette, limits)):
            raise two_ways(
                "The text", "a table", f"a drawing in which {table.separator!r} is a cell", _SAY_WHICH
            )
        return Reading(drawn, "drawing")
    return Reading(read_table(table, palette, limits), "table")


def attempt(read: Callable[[], T]) -> T | None:
    """None if the text cannot be read this way."""
    try:
        return read()
    except GridrouteError:
        return None
