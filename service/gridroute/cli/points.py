"""The files of --sources and --targets: CSV whose header names the columns, or bare pairs of numbers."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from gridroute.cli.loading import text_of
from gridroute.formats.palette import NUMBER, WORD
from gridroute.formats.refusals import BadCellError
from gridroute.formats.table import MAX_TITLE_LINES, with_decimal_point
from gridroute.formats.text import SEPARATORS, cleaned
from gridroute.model.errors import quoted
from gridroute.runtime.settings import local_limits

# A file that has cells and metres is read by its cells, which are exact.
_AXES = (("row", "col"), ("row", "column"), ("x", "y"))
_UNIT = re.compile(r"\s*(?:\(m\)|\[m\]|_m)$")
_SUMS = ("total", "totals", "grand total", "subtotal", "sum")
_BRACKETED = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]],?\s*")
_FORM = "a row and a column, such as 2,5. Other columns need a header with row and col, or x and y for metres"


def load_points(path: Path) -> list[object]:
    limits = local_limits()
    try:
        listed = _points(text_of(path).splitlines())
        points = list(islice(listed, limits.max_matrix_entries))
        limits.check("max_matrix_entries", len(points) + sum(1 for _ in listed), f"points in {path}")
    except (BadCellError, csv.Error) as error:
        raise click.UsageError(f"{path}, {error}") from None
    if not points:
        raise click.UsageError(f"{path} lists no point.")
    return points


def _points(lines: list[str]) -> Iterator[object]:
    lines = [inside[1] if (inside := _BRACKETED.fullmatch(line)) else line for line in lines]
    first, separator, names = _header(lines)
    axes = next(pair for pair in _AXES if set(pair) <= set(names))
    in_metres, columns = axes == ("x", "y"), [names.index(axis) for axis in axes]
    has_decimal_commas = separator == ";" and any("," in line for line in lines[first:])
    for number, cells in _records(lines, first, separator):
        if cells[0].lower() in _SUMS:
            raise BadCellError(f"line {number}: {quoted(cells[0])} may be a sum. Remove it, or rename it.")
        # Between spaces, a cell that is missing shifts those after it.
        fits = len(cells) == len(names) or (separator != " " and max(columns) < len(cells) < len(names))
        try:
            pair = [with_decimal_point(cells[col], separator, has_decimal_commas) for col in columns if fits]
        except BadCellError as error:
            raise BadCellError(f"line {number}: {error}") from None
        values = [float(text) for text in pair if NUMBER.fullmatch(text)]
        if len(values) < 2 or not (in_metres or all(value.is_integer() for value in values)):
            form = "x and y in metres" if in_metres else _FORM
            raise BadCellError(f"line {number}: {quoted(lines[number - 1])} is not a point: {form}.")
        yield dict(zip(axes, values, strict=True)) if in_metres else list(map(int, values))


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    """How many lines stand above the points, their separator, and the names of their columns."""
    for separator in SEPARATORS:
        for number, line in enumerate(lines[: MAX_TITLE_LINES + 1], 1):
            for _, cells in _records([line.lstrip("# ")], 0, separator):  # NumPy's header starts with #
                names = [_UNIT.sub("", cell.lower()) for cell in cells]
                if any(names.count(one) == names.count(other) == 1 for one, other in _AXES):
                    return number, separator, names
    last = next((line.strip() for line in reversed(lines) if line.strip(SEPARATORS)), "")
    separator = next(filter(last.__contains__, SEPARATORS), ",")
    # A line of several cells may be a header that puts the columns another way, so it is no title.
    titles = (not line.strip(SEPARATORS) or _is_title(line, separator) for line in lines)
    return (
        next((count for count, is_title in enumerate(titles) if not is_title), 0),
        separator,
        ["row", "col"],
    )


def _is_title(line: str, separator: str) -> bool:
    return bool(WORD.search(line)) and sum(len(cells) for _, cells in _records([line], 0, separator)) == 1


def _records(lines: list[str], first: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and its cells, without the empty ones that end it. Empty lines are skipped."""
    rest = (line.strip() if separator == " " else line for line in lines[first:])
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True)
    for record in reader:
        cells = list(map(cleaned, record))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield first + reader.line_num, cells
