"""From bytes to text, from text to lines, and from a table's line to its cells."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from gridroute.formats.palette import Palette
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
# In the order tried: a comma may be a decimal comma, and spaces may pad any of the others.
SEPARATORS = ";\t, "
BLANKS = " \t\N{NO-BREAK SPACE}"
# A cell takes about 60 bytes as a string, so a long line is split this many characters at a time.
RUN_CHARACTERS = 1 << 15
# A line is told to be a row or a title from this much of it.
SAMPLE_CHARACTERS = 4096

_AS_SPACES = {code: " " for code in range(0x3001) if chr(code).isspace()}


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


class Dialect(NamedTuple):
    separator: str
    keeps_blanks: bool  # else empty cells that end a line are padding
    has_quotes: bool

    @classmethod
    def of(cls, separator: str, palette: Palette) -> "Dialect":
        return cls(separator, "" in palette.legend and separator != " ", '"' not in palette.legend)

    def is_padding(self, line: str) -> bool:
        return not line.strip(" " if self.keeps_blanks else BLANKS + ",;\"'")

    def runs(self, line: str) -> Iterator[list[str]]:
        """The cells, some thousands at a time, and not yet `cleaned`."""
        if self.separator == " " and not line.isprintable():
            line = line.translate(_AS_SPACES)
        if not self.keeps_blanks:
            line = line.rstrip(BLANKS + self.separator)
        start = 0
        while (end := line.find(self.separator, start + RUN_CHARACTERS)) >= 0:
            if self.has_quotes and line.count('"', start, end) % 2:  # inside a cell, such as "1,5"
                end = line.find(self.separator, end + 1)
            if end < 0:
                break
            checkpoint()
            yield self._split(line[start:end])
            start = end + 1
        cells = self._split(line[start:])
        while cells and not self.keeps_blanks and not cleaned(cells[-1]):
            cells.pop()
        yield cells

    def cells(self, line: str) -> Iterator[str]:
        checkpoint()
        return map(cleaned, chain.from_iterable(self.runs(line)))

    def width(self, line: str) -> int:
        return sum(map(len, self.runs(line)))

    def sample(self, line: str) -> list[str]:
        cells = list(self.cells(line[:SAMPLE_CHARACTERS]))
        return cells if len(line) <= SAMPLE_CHARACTERS else cells[:-2]

    def _split(self, text: str) -> list[str]:
        if self.separator == " ":
            text = text.strip()
        try:
            cells = next(csv.reader([text], _csv_dialect(self.separator, self.has_quotes)))
        except csv.Error:
            raise unreadable("A row of the table holds a line break, or a cell far too long.") from None
        return cells or [""] * self.keeps_blanks


@cache
def _csv_dialect(separator: str, has_quotes: bool) -> Any:
    """Made once, since that takes longer than to split a short line."""
    quote = '"' if has_quotes else None
    return csv.reader([], delimiter=separator, skipinitialspace=True, quotechar=quote).dialect


def cleaned(cell: str) -> str:
    """Without blanks or single quotes around it, and with a plain minus."""
    cell = cell.strip(BLANKS)
    if len(cell) > 1 and cell[0] == cell[-1] in "\"'":
        cell = cell[1:-1].strip(BLANKS)
    return cell.replace("\N{MINUS SIGN}", "-")
