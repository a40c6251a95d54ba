"""The Moving AI benchmarks: maps, and scenarios, which list the starts and goals of agents on one map."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridroute.formats.drawing import read_characters
from gridroute.formats.meanings import BREAKABLE, PLAIN, UNBREAKABLE
from gridroute.formats.palette import Palette
from gridroute.formats.refusals import check_size, unreadable
from gridroute.formats.text import without_blank_ends
from gridroute.model.board import Board
from gridroute.model.cells import Point
from gridroute.model.edits import Legend
from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import Limits

# Ground, swamp and a warehouse's stations; trees and water; out of bounds.
ALPHABET = dict.fromkeys(".GSE", PLAIN) | dict.fromkeys("TW", BREAKABLE) | dict.fromkeys("@O", UNBREAKABLE)
MAX_HEADER_LINES = 8

_SIZE = re.compile(r"(height|width)\s+([0-9]{1,9})")
_FORM = "bucket, map, width, height, start x, start y, goal x, goal y and length"
# Spreadsheets save with the others. A length may have a decimal comma and a name spaces, so those come last.
_SEPARATORS = "\t;, "


class Entry(NamedTuple):
    map_name: str
    shape: tuple[int, int]  # or (0, 0), where the scenario does not say
    start: Point
    goal: Point


def read_movingai(lines: Sequence[str], legend: Legend | None, limits: Limits) -> Board:
    """Perhaps a `type` line; `height` and `width` lines; a line `map`; then the rows."""
    lines = without_blank_ends([line.strip(" \t") for line in lines])
    top = [line.lower() for line in lines[:MAX_HEADER_LINES]]
    header = top[: top.index("map")] if "map" in top else []
    sizes = [(size[1], int(size[2])) for size in map(_SIZE.fullmatch, header) if size]
    if sorted(name for name, _ in sizes) != ["height", "width"]:
        raise unreadable("A Moving AI map starts with the lines: type octile, height H, width W, map.")
    (_, height), (_, width) = sorted(sizes)
    check_size(height, width, limits)
    rows = without_blank_ends(lines[len(header) + 1 :])
    board = read_characters(rows, Palette(None, legend or {}, ALPHABET), limits)
    if (board.rows, board.cols) != (height, width):
        raise unreadable(
            f"The Moving AI header gives height {height:,} and width {width:,}, "
            f"but the map below it is {board.rows:,} x {board.cols:,}."
        )
    return board


def _fields(line: str) -> list[str]:
    separator = next((each for each in _SEPARATORS if line.count(each) >= 8), " ")
    fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [text for field in fields if (text := field.strip())]


def _entry(fields: list[str]) -> Entry:
    _, name, *numbers, _ = fields
    width, height, start_x, start_y, goal_x, goal_y = map(int, numbers)
    return Entry(name, (height, width), (start_y, start_x), (goal_y, goal_x))


def read_scenario(text: str) -> Iterator[Entry]:
    """After `version 1`, each line holds the fields of _FORM. x is the column."""
    first = None
    for number, line in enumerate(text.splitlines(), 1):
        try:
            fields = _fields(line)
            if not fields or (first is None and fields[0].lower().startswith("version")):
                continue
            entry = _entry(fields)
        except (ValueError, csv.Error):
            detail = f"Line {number} of the scenario, {quoted(line)}, does not hold {_FORM}."
            raise GridrouteError("invalid-request", detail) from None
        first = first or entry
        if entry[:2] != first[:2]:
            detail = f"Line {number} of the scenario is for another map than {quoted(first.map_name)}."
            raise GridrouteError("invalid-request", detail)
        yield entry
